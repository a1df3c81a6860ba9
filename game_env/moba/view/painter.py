"""Drawing a scene from above, with nothing hidden."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from game_env.moba.schema import ROLES
from game_env.moba.state import CRYSTAL, FIRST_MINION, HERO, MELEE, RANGED, SIEGE, TOWER
from game_env.moba.tables import AREA, LOCKED
from game_env.moba.view.scene import Stage

CELL = 16  # pixels
FINER = 2  # it is drawn this much larger and then shrunk, for smooth edges
HEADER = 3  # cells
MIN_WIDTH = 60  # cells, which the header needs

type Colour = tuple[int, ...]

TEAMS = ((86, 180, 233), (240, 110, 60))  # told apart with any kind of colour vision
INK, PAPER = (16, 19, 24), (236, 238, 240)
GOLD, MANA, LEAF = (240, 228, 66), (170, 150, 255), (90, 220, 150)
COLOURS = (*TEAMS, INK, PAPER, GOLD, MANA, LEAF)
_GROUND = {"#": (28, 32, 40), "~": (38, 92, 62), "F": (74, 88, 104)}
_OPEN = (58, 66, 72)
_ROLE_CORNERS = (32, 3, 6, 4, 5)
_MINION_SHAPES = {MELEE: (4, 0.42), RANGED: (3, 0.42), SIEGE: (6, 0.52)}  # corners and radius


class Painter:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._height = len(stage.terrain)
        self._width = max(2 * len(stage.terrain[0]), MIN_WIDTH)
        self._font = ImageFont.load_default(0.8 * CELL * FINER)
        size = np.array([self._width, self._height + HEADER]) * CELL * FINER
        self._ground = Image.new("RGB", tuple(size.tolist()), INK)
        self._draw = ImageDraw.Draw(self._ground)
        for row, cells in enumerate(stage.terrain):
            for column, cell in enumerate(cells + cells[::-1]):
                x, y = column - len(cells), row - self._height / 2
                self._box(x, y, 1, 1, _GROUND.get(cell, _OPEN))

    def paint(self, scene: Any, names: Sequence[str] = ("", "")) -> Image.Image:
        """`scene` is a SCENE, and `names` stand above blue and red in place of their roles."""
        image = self._ground.copy()
        self._draw = ImageDraw.Draw(image, "RGBA")
        if scene["pickup"]:
            y = self._stage.pickup_y
            self._box(-0.45, y - 0.15, 0.9, 0.3, LEAF)
            self._box(-0.15, y - 0.45, 0.3, 0.9, LEAF)
        sides = scene["sides"]
        for layer in (self._structures, self._minions, self._hero, self._missiles):
            for s, colour in enumerate(TEAMS):
                layer(sides[s], sides[1 - s], colour)
        self._header(scene, names)
        return image.reduce(FINER)

    def _structures(self, side: Any, foe: Any, colour: Colour) -> None:
        units = side["units"]
        guard = TOWER if units[TOWER]["alive"] else CRYSTAL
        for kind, reach in {
            TOWER: self._stage.tower_reach,
            CRYSTAL: self._stage.crystal_reach,
        }.items():
            unit = units[kind]
            if not unit["alive"]:
                self._shape(unit, 8, 0.8, (*INK, 120))
                continue
            if kind == guard:
                self._ring(unit, reach, (*colour, 90))
                self._beam(unit, foe, (*colour, 200), 0.14)
            self._shape(
                unit, 8 if kind == TOWER else 4, 1.1, colour, turn=22.5 if kind == TOWER else 45
            )
            self._bar(unit, -1.6, 2.6, unit["health"] / unit["max_health"], colour)

    def _minions(self, side: Any, foe: Any, colour: Colour) -> None:
        minions = side["units"][FIRST_MINION:]
        for unit in minions[minions["alive"]]:
            self._shape(unit, *_MINION_SHAPES.get(unit["kind"], (4, 0.42)), colour)
            self._bar(unit, -0.7, 0.8, unit["health"] / unit["max_health"], colour, 0.1)

    def _hero(self, side: Any, foe: Any, colour: Colour) -> None:
        hero, body = side["hero"], side["units"][HERO]
        if not body["alive"]:
            return
        opacity = 255 if body["visible"] else 130
        self._shape(body, _ROLE_CORNERS[hero["role"]], 0.85, (*PAPER, opacity))
        self._shape(body, _ROLE_CORNERS[hero["role"]], 0.62, (*colour, opacity))
        if hero["shifted"]:
            self._shape(body, 32, 0.25, INK)
        rings = [
            (hero["shield"] > 0, PAPER),
            (body["marked"], MANA),
            (body["stunned"], GOLD),
            (hero["recall"] > 0, LEAF),
        ]
        for index, ring in enumerate(ring for shown, ring in rings if shown):
            self._ring(body, 1.0 + 0.2 * index, ring)
        self._bar(body, -1.6, 2, body["health"] / body["max_health"], colour)
        self._bar(body, -1.3, 2, hero["mana"] / hero["max_mana"], MANA, 0.12)

    def _missiles(self, side: Any, foe: Any, colour: Colour) -> None:
        for missile in side["missiles"][side["missiles"]["delivery"] > 0]:
            if missile["delivery"] == AREA:
                self._shape(missile, 32, missile["radius"], (*colour, 70), outline=colour)
            elif missile["delivery"] == LOCKED:
                self._shape(missile, 32, 0.17, PAPER, outline=colour)
            else:
                self._shape(missile, 32, max(missile["radius"], 0.2), GOLD, outline=colour)

    def _header(self, scene: Any, names: Sequence[str]) -> None:
        top = -self._height / 2 - HEADER
        self._box(-self._width / 2, top, self._width, HEADER, INK)
        minutes, seconds = divmod(int(scene["seconds"]), 60)
        self._text(0, top + 1.5, f"{minutes}:{seconds:02}", PAPER, "mm")
        for s, (colour, anchor) in enumerate(zip(TEAMS, ("lm", "rm"), strict=True)):
            hero, x = scene["sides"][s]["hero"], (2 * s - 1) * (self._width / 2 - 0.6)
            who = shorten(names[s] or ROLES[hero["role"]], 60, placeholder="...")
            self._text(x, top + 0.9, who, colour, anchor)
            tally = "level {level}   kills {kills}   last hits {last_hits}   gold {gold:.0f}"
            self._text(x, top + 2.1, tally.format_map(hero), PAPER, anchor)

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        scale = CELL * FINER
        return float(x + self._width / 2) * scale, float(y + self._height / 2 + HEADER) * scale

    def _box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        self._draw.rectangle([self._pixel(x, y), self._pixel(x + width, y + height)], colour)

    def _bar(
        self, at: Any, dy: float, width: float, share: float, colour: Colour, height: float = 0.24
    ) -> None:
        x, y = at["x"] - width / 2, at["y"] + dy
        self._box(x, y, width, height, INK)
        self._box(x, y, width * max(share, 0), height, colour)

    def _shape(
        self,
        at: Any,
        corners: int,
        radius: float,
        colour: Colour,
        outline: Colour = INK,
        turn: float = 0,
    ) -> None:
        circle = (*self._pixel(at["x"], at["y"]), max(float(radius), 0.1) * CELL * FINER)
        self._draw.regular_polygon(circle, corners, turn, colour, outline)

    def _ring(self, at: Any, radius: float, colour: Colour) -> None:
        centre = self._pixel(at["x"], at["y"])
        self._draw.circle(centre, radius * CELL * FINER, outline=colour, width=3)

    def _beam(self, unit: Any, foe: Any, colour: Colour, width: float) -> None:
        if unit["target"] >= 0 and (victim := foe["units"][unit["target"]])["alive"]:
            ends = [self._pixel(end["x"], end["y"]) for end in (unit, victim)]
            self._draw.line(ends, colour, round(width * CELL * FINER))

    def _text(self, x: float, y: float, text: str, colour: Colour, anchor: str) -> None:
        self._draw.text(self._pixel(x, y), text, colour, self._font, anchor)

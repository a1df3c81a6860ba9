"""A person's standing order and key presses, as one action per decision."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from game_env.moba.controls.aiming import Aim, aim_at
from game_env.moba.controls.commands import Attack, Cast, Command, Go, Place, Steer, Stop
from game_env.moba.controls.paths import Paths
from game_env.moba.game import MobaGames
from game_env.moba.masks import TARGET_SLACK
from game_env.moba.state import (
    ATTACK,
    CRYSTAL,
    FIRST_MINION,
    HERO,
    MOVE,
    MOVE_STEPS,
    OFFSET_STEPS,
    RECALL,
    SELF,
    TICKS_PER_DECISION,
    TICKS_PER_SECOND,
    TOWER,
    WAIT,
)
from game_env.moba.tables import NO_DELIVERY

EARLY_TICKS = TICKS_PER_SECOND // 2  # a key that is pressed this long before its time still counts
PATIENCE = 8  # decisions that a press may wait while the hero is free
_STEPS = np.array([s for s in product(range(-MOVE_STEPS, MOVE_STEPS + 1), repeat=2) if any(s)])
_DIRECTIONS = _STEPS / np.hypot(*_STEPS.T)[:, None]

type Action = tuple[int, int, int, int, int, int]


@dataclass
class _Press:
    cast: Cast
    ready_at: int  # the button's timer, which changes once the cast has begun
    patience: int = PATIENCE


class Person:
    """Plays blue in a batch of one game, with no reaction delay. It uses only what blue can see."""

    def __init__(self, games: MobaGames) -> None:
        self._games, self._rules = games, games.rules[0]
        self._side, self._foe = games.state[0]["sides"]
        self._hero, self._body = self._side["hero"], self._side["units"][HERO]
        self._masks = games.frames[0, 0]["masks"]
        self._paths = Paths(self._rules["terrain"])
        self._presses: list[_Press] = []
        self._steering = np.zeros(2)
        self._heading = np.array([1.0, 0.0])
        self._tapped = False
        self.goal: np.ndarray | None = None
        """Where it is walking, or where its quarry was last seen."""
        self.quarry: int | None = None

    def obey(self, command: Command) -> str | None:
        """Returns the reason, if it cannot be done."""
        match command:
            case Steer(x=x, y=y):
                self._steering = np.array([x, y], float)
                if x or y:
                    self._heading, self._tapped = self._steering / np.hypot(x, y), True
                    self.goal = self.quarry = None
            case Stop():
                self.goal = self.quarry = None
            case _ if not self._body["alive"]:
                return "You are dead"
            case Go(to=place):
                self.goal, self.quarry = np.array(place), None
            case Attack(unit=unit):
                return self._attack(self._easiest_prey() if unit == "farm" else unit)
            case Cast():
                return self._press(command)
        return None

    def act(self) -> Action:
        if not self._body["alive"]:
            self.goal = self.quarry = None
            self._presses.clear()
        if not self._games.frames[0, 0]["can_act"]:
            self._tapped = False
            return _action(WAIT)
        return self._cast() or self._steer() or self._chase() or self._walk() or _action(WAIT)

    def aim(self, button: int, cursor: Place | None) -> Aim | None:
        """What pressing this button would do, if it were ready."""
        ability, targets = self._ability(button), self._side["targets"]
        near = self._in_sight() & (self._gaps() <= ability["range"] + TARGET_SLACK)
        legal = (targets == SELF) | ((targets >= 0) & near[targets])
        if self._masks["button"][button]:
            legal = self._masks["target"][button]
        wish = self._obvious_aim(ability, near) if cursor is None else np.array(cursor)
        return aim_at(self._games.state, self._games.rules, button, legal.copy(), wish)

    def _obvious_aim(self, ability: Any, near: np.ndarray) -> np.ndarray:
        """The enemy hero, else the nearest minion, else straight ahead."""
        gaps = np.where(near, self._gaps(), np.inf)
        gaps[[TOWER, CRYSTAL]] = np.inf
        if ability["delivery"] == NO_DELIVERY or np.isinf(gaps).all():
            return _place(self._body) + self._heading * ability["range"]
        return _place(self._foe["units"][HERO if near[HERO] else gaps.argmin()])

    def _attack(self, unit: int) -> str | None:
        if not self._in_sight()[unit]:
            return "No such enemy in sight"
        if unit == CRYSTAL and self._foe["units"][TOWER]["alive"]:
            return "The tower must fall first"
        self.quarry, self.goal = unit, _place(self._foe["units"][unit])
        return None

    def _easiest_prey(self) -> int:
        units, gaps = self._foe["units"], np.where(self._in_sight(), self._gaps(), np.inf)
        gaps[HERO] = np.inf
        gaps[CRYSTAL if units[TOWER]["alive"] else TOWER] = np.inf
        close = gaps <= self._ability(ATTACK)["range"] + TARGET_SLACK / 2
        close[:FIRST_MINION] = False
        return int((np.where(close, units["health"], np.inf) if close.any() else gaps).argmin())

    def _press(self, cast: Cast) -> str | None:
        if reason := self._hindrance(cast):
            return reason
        self._presses = [press for press in self._presses if press.cast.button != cast.button]
        self._presses.append(_Press(cast, int(self._hero["ready_at"][cast.button])))
        return None

    def _hindrance(self, cast: Cast) -> str | None:
        hero, body, button = self._hero, self._body, cast.button
        if hero["recall_at"]:
            return "Recalling"
        if button == RECALL:
            emptier = min(body["health"] / body["max_health"], hero["mana"] / hero["max_mana"])
            limit = self._rules["recall_below"]
            return f"Recall needs health or mana under {limit:.0%}" if emptier >= limit else None
        ability = self._ability(button)
        if hero["level"] < ability["level"]:
            return f"Unlocks at level {ability['level']}"
        if hero["ready_at"][button] > self._tick + EARLY_TICKS:
            return "Not ready yet"
        if hero["mana"] < ability["mana"]:
            return "Not enough mana"
        return None if self.aim(button, cast.at) else "No target in range"

    def _cast(self) -> Action | None:
        """A press is repeated until its cast has begun, for a wind-up may be in its way."""
        hero = self._hero
        self._presses = [
            press
            for press in self._presses
            if press.patience and hero["ready_at"][press.cast.button] == press.ready_at
        ]
        if not self._presses:
            return None
        press, free = self._presses[0], hero["busy_until"] < self._tick + TICKS_PER_DECISION - 1
        press.patience -= bool(free)
        button = press.cast.button
        if not self._masks["button"][button]:
            return None
        if button == RECALL:
            self.goal = self.quarry = None
            if free:
                self._presses.clear()
            return _action(RECALL)
        aim = self.aim(button, press.cast.at)
        return aim and _action(button, offset=(aim.offset_x, aim.offset_y), target=aim.target)

    def _steer(self) -> Action | None:
        """While the arrows are held, an attack is a single blow on the way."""
        if not (self._tapped or self._steering.any()):
            return None
        self._tapped = False
        ready = self._hero["ready_at"][ATTACK] <= self._tick and self._hero["casting"] == WAIT
        if ready and (blow := self._blow(approach=False)):
            self.goal = self.quarry = None
            return blow
        return self._step(self._heading) or _action(WAIT)

    def _chase(self) -> Action | None:
        if self.quarry is None:
            return None
        unit = self._foe["units"][self.quarry]
        if self._in_sight()[self.quarry]:
            self.goal = _place(unit)
            return self._blow(approach=self._paths.is_clear(_place(self._body), self.goal))
        # Only the hero is followed into the fog, and its death is public.
        if self.quarry != HERO or not unit["alive"]:
            self.goal = self.quarry = None
        return None

    def _blow(self, approach: bool) -> Action | None:
        """An attack on the quarry. The rules close in on it in a straight line."""
        choices = (self._side["targets"] == self.quarry) & self._masks["target"][ATTACK]
        if self.quarry is None or not choices.any():
            return None
        reach = self._ability(ATTACK)["range"] + self._foe["units"][self.quarry]["radius"]
        if approach or self._gaps()[self.quarry] <= reach:
            return _action(ATTACK, target=int(choices.argmax()))
        return None

    def _walk(self) -> Action | None:
        if self.goal is None:
            return None
        here = _place(self._body)
        waypoint, end = self._paths.route(here, self.goal)
        haste = self._hero["haste"] * (self._tick < self._hero["hasted_until"])
        stride = self._hero["speed"] * (1 + haste) * TICKS_PER_DECISION
        way = waypoint - here
        if np.hypot(*(end - here)) > 0.6 * stride and (step := self._step(way / np.hypot(*way))):
            self._heading = way / np.hypot(*way)
            return step
        if self.quarry is None or not self._in_sight()[self.quarry]:
            self.goal = self.quarry = None
        return None

    def _step(self, direction: np.ndarray) -> Action | None:
        """The legal move that is nearest to this direction, unless none leads that way."""
        x, y = (_STEPS + MOVE_STEPS).T
        fits = (_DIRECTIONS @ direction) * (self._masks["move_x"][x] & self._masks["move_y"][y])
        best = fits.argmax()
        return _action(MOVE, move=(x[best], y[best])) if fits[best] > 0.01 else None

    @property
    def _tick(self) -> int:
        return int(self._games.state[0]["tick"])

    def _ability(self, button: int) -> Any:
        return self._rules["kits"][self._hero["kit"]]["abilities"][button]

    def _in_sight(self) -> np.ndarray:
        return self._foe["units"]["visible"] & self._foe["units"]["alive"]

    def _gaps(self) -> np.ndarray:
        units = self._foe["units"]
        return np.hypot(units["x"] - self._body["x"], units["y"] - self._body["y"])


def _place(unit: Any) -> np.ndarray:
    return np.array([unit["x"], unit["y"]], float)


def _action(
    button: int,
    move: tuple[int, int] = (MOVE_STEPS, MOVE_STEPS),
    offset: tuple[int, int] = (OFFSET_STEPS, OFFSET_STEPS),
    target: int = 0,
) -> Action:
    return (button, *move, *offset, target)

"""All that is needed to draw a game, and nothing of how the rules store it.

Replays keep scenes, so a field or a code here keeps its meaning whatever the rules become.
"""

from typing import Annotated, Any, cast

import numpy as np
from pydantic import BaseModel, Field

from game_env.moba.growth import experience_needed
from game_env.moba.schema import ROLES
from game_env.moba.setup import Setup
from game_env.moba.state import BUTTONS, HERO, MISSILES, TICKS_PER_DECISION, TICKS_PER_SECOND, UNITS
from game_env.moba.vision import HERO_SIGHT, MINION_SIGHT, STRUCTURE_SIGHT

_UNIT = [
    *[(name, "<f4") for name in ("x", "y", "health", "max_health")],
    ("kind", "i1"),  # hero, tower, crystal, melee, ranged, siege
    ("target", "i1"),  # an index into the enemy's units, or -1
    *[(name, "?") for name in ("alive", "visible", "stunned", "slowed", "marked")],
    # Since the scene before: it struck its target; a hero hit it; it died; it died of that hit.
    *[(name, "?") for name in ("struck", "hit", "fell", "last_hit")],
]
_MISSILE = [
    *[(name, "<f4") for name in ("x", "y", "radius", "vx", "vy")],  # cells, and cells a second
    *[(name, "<f4") for name in ("left", "ends")],  # by the game's clock; one locked on has no end
    ("delivery", "i1"),  # 0 an empty slot, 1 locked on, 2 an aimed shot, 3 an area
    *[(name, "i1") for name in ("button", "target")],
    ("shifted", "?"),
    ("spent", "?"),  # it has both left and ended since the scene before
]
_HERO = [
    *[(name, "<f4") for name in ("mana", "max_mana", "shield", "gold", "damage", "aim_x", "aim_y")],
    *[(name, "<f4") for name in ("experience", "recall")],  # shares of the way
    *[(name, "<i4") for name in ("level", "items", "kills", "last_hits", "shots", "hits")],
    ("waits", "<f4", len(BUTTONS)),  # seconds until each button is ready
    ("respawn", "<f4"),  # likewise
    ("role", "i1"),  # mage, marksman, warrior-mage, assassin, warrior
    ("casting", "i1"),
    *[(name, "?") for name in ("shifted", "veiled", "hasted", "frenzied")],
]
_SIDE = [("hero", _HERO), ("units", _UNIT, UNITS), ("missiles", _MISSILE, MISSILES)]
SCENE = np.dtype([("seconds", "<f4"), ("pickup", "?"), ("sides", _SIDE, 2)])


class Stage(BaseModel):
    """What stays the same through a game."""

    terrain: list[Annotated[str, Field(min_length=1, max_length=64)]] = Field(
        min_length=1, max_length=64
    )
    """The rows of blue's half, as in a map file."""
    tower_reach: float
    crystal_reach: float
    fountain_radius: float
    sight: tuple[float, float, float, float, float, float]
    """How far each kind of unit sees."""
    recall_below: float

    @property
    def pickup_y(self) -> float:
        rows = [row for row, cells in enumerate(self.terrain) if "+" in cells] or [0]
        return float(np.mean(rows)) + 0.5 - len(self.terrain) / 2


def stage_of(setup: Setup) -> Stage:
    lane = setup.map
    return Stage(
        terrain=lane.terrain.split(),
        tower_reach=lane.tower.reach,
        crystal_reach=lane.crystal.reach,
        fountain_radius=lane.fountain.radius,
        sight=(HERO_SIGHT, *(STRUCTURE_SIGHT,) * 2, *(MINION_SIGHT,) * 3),
        recall_below=lane.economy.recall_below,
    )


def scenes_of(state: np.ndarray, rules: np.ndarray) -> np.ndarray:
    """SCENE [game] from GAME [game]."""
    scenes = np.zeros(len(state), SCENE)
    scenes["seconds"] = state["tick"] / TICKS_PER_SECOND
    scenes["pickup"] = state["tick"] >= state["pickup_at"]
    sides, tick = state["sides"], state["tick"][:, None]
    derived = {
        "hero": _hero(sides, rules[0], tick),
        "units": _units(sides["units"], rules[0], tick[..., None]),
        "missiles": _missiles(sides["missiles"], rules[0], tick[..., None]),
    }
    for part, fields in derived.items():
        shown = scenes["sides"][part]
        for name in shown.dtype.names or ():
            shown[name] = fields[name] if name in fields else sides[part][name]
    return scenes


def _is_recent(moment: np.ndarray, tick: np.ndarray) -> np.ndarray:
    """Whether it lies within the last decision. 0 stands for never."""
    return (moment > 0) & (moment >= tick - TICKS_PER_DECISION)


def _hero(sides: np.ndarray, rules: np.void, tick: np.ndarray) -> dict[str, np.ndarray]:
    hero, score = sides["hero"], sides["score"]
    needed = cast(Any, experience_needed).py_func(
        hero.view(np.recarray), rules.view((np.record, rules.dtype))
    )
    return {
        "shield": hero["shield"] * (hero["shielded_until"] > tick),
        "gold": score["gold"],
        "damage": sides["units"]["damage"][..., HERO],
        "experience": (hero["experience"] / needed).clip(0, 1),
        "recall": (1 - (hero["recall_at"] - tick) / rules["recall"]) * (hero["recall_at"] > 0),
        "kills": score["kill"],
        "last_hits": score["last_hit"],
        "shots": sides["aim"]["shots"],
        "hits": sides["aim"]["hits"],
        "waits": (hero["ready_at"] - tick[..., None]).clip(0) / TICKS_PER_SECOND,
        "respawn": (hero["respawn_at"] - tick).clip(0) / TICKS_PER_SECOND,
        "role": rules["kits"]["role"][hero["kit"]],
        "shifted": hero["kit"] & 1,
        **{name: hero[f"{name}_until"] > tick for name in ("veiled", "hasted", "frenzied")},
    }


def _units(units: np.ndarray, rules: np.void, tick: np.ndarray) -> dict[str, np.ndarray]:
    fell = ~units["alive"] & _is_recent(units["died_at"], tick)
    return {
        **{name: units[f"{name}_until"] > tick for name in ("stunned", "slowed", "marked")},
        "struck": _is_recent(units["attack_at"] - rules["kinds"]["period"][units["kind"]], tick),
        "hit": _is_recent(units["struck_by_hero_at"], tick),
        "fell": fell,
        "last_hit": fell & (units["struck_by_hero_at"] == units["died_at"]),
    }


def _missiles(missiles: np.ndarray, rules: np.void, tick: np.ndarray) -> dict[str, np.ndarray]:
    abilities, which = rules["kits"]["abilities"], (missiles["kit"], missiles["button"])
    spent = ~missiles["active"] & _is_recent(missiles["left_at"], tick)
    shown = missiles["active"] | spent
    return {
        **{name: abilities[name][which] * shown for name in ("delivery", "radius")},
        **{name: missiles[name] * TICKS_PER_SECOND for name in ("vx", "vy")},
        "left": missiles["left_at"] / TICKS_PER_SECOND,
        "ends": (missiles["ends_at"] + 1) / TICKS_PER_SECOND,
        "shifted": missiles["kit"] & 1,
        "spent": spent,
    }


def is_drawable(scenes: np.ndarray) -> bool:
    """Whether scenes from a file keep to the ranges that the rules give them."""
    hero, units, missiles = (scenes["sides"][part] for part in ("hero", "units", "missiles"))
    places = [part[axis] for part in (units, missiles) for axis in "xy"]
    return bool(
        (np.diff(scenes["seconds"]) > 0).all()
        and np.isfinite(scenes["seconds"]).all()
        and all((np.abs(x) < 1e6).all() for x in (*places, missiles["radius"]))
        and np.isin(hero["role"], range(len(ROLES))).all()
        and (units["target"] < UNITS).all()
        and ((hero["mana"] <= hero["max_mana"]) & (hero["max_mana"] > 0)).all()
        and (
            (units["health"] <= units["max_health"]) & (units["max_health"] >= units["alive"] / 20)
        ).all()
    )

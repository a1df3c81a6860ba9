"""All that is needed to draw a game, and nothing of how the rules store it.

Replays keep scenes, so a field or a code here keeps its meaning whatever the rules become.
"""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from game_env.moba.schema import ROLES
from game_env.moba.setup import Setup
from game_env.moba.state import BUTTONS, MISSILES, TICKS_PER_SECOND, UNITS

_UNIT = [
    *[(name, "<f4") for name in ("x", "y", "health", "max_health")],
    ("kind", "i1"),  # hero, tower, crystal, melee, ranged, siege
    ("target", "i1"),  # an index into the enemy's units, or -1
    *[(name, "?") for name in ("alive", "visible", "stunned", "slowed", "marked")],
]
_MISSILE = [
    *[(name, "<f4") for name in ("x", "y", "radius")],
    ("delivery", "i1"),  # 0 an empty slot, 1 locked on, 2 an aimed shot, 3 an area
    ("button", "i1"),
]
_HERO = [
    *[(name, "<f4") for name in ("mana", "max_mana", "shield", "gold")],
    *[(name, "<i4") for name in ("level", "items", "kills", "last_hits")],
    ("waits", "<f4", len(BUTTONS)),  # seconds until each button is ready
    ("role", "i1"),  # mage, marksman, warrior-mage, assassin, warrior
    ("casting", "i1"),
    *[(name, "?") for name in ("shifted", "veiled", "recalling")],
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


def stage_of(setup: Setup) -> Stage:
    lane = setup.map
    return Stage(
        terrain=lane.terrain.split(), tower_reach=lane.tower.reach, crystal_reach=lane.crystal.reach
    )


def scenes_of(state: np.ndarray, rules: np.ndarray) -> np.ndarray:
    """SCENE [game] from GAME [game]."""
    scenes = np.zeros(len(state), SCENE)
    scenes["seconds"] = state["tick"] / TICKS_PER_SECOND
    scenes["pickup"] = state["tick"] >= state["pickup_at"]
    shown, sides, kits = scenes["sides"], state["sides"], rules[0]["kits"]
    tick = state["tick"][:, None]
    for part in ("hero", "units", "missiles"):
        for name in set(shown[part].dtype.names or ()) & set(sides[part].dtype.names or ()):
            shown[part][name] = sides[part][name]

    for name in ("stunned", "slowed", "marked"):
        shown["units"][name] = sides["units"][f"{name}_until"] > tick[..., None]

    missiles, abilities = sides["missiles"], kits["abilities"]
    for name in ("delivery", "radius"):
        values = abilities[name][missiles["kit"], missiles["button"]]
        shown["missiles"][name] = values * missiles["active"]

    hero, score = sides["hero"], sides["score"]
    derived = {
        "shield": hero["shield"] * (hero["shielded_until"] > tick),
        "gold": score["gold"],
        "kills": score["kill"],
        "last_hits": score["last_hit"],
        "waits": (hero["ready_at"] - tick[..., None]).clip(0) / TICKS_PER_SECOND,
        "role": kits["role"][hero["kit"]],
        "shifted": hero["kit"] & 1,
        "veiled": hero["veiled_until"] > tick,
        "recalling": hero["recall_at"] > 0,
    }
    for name, values in derived.items():
        shown["hero"][name] = values
    return scenes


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

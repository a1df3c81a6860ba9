"""From a cursor to the nearest aim that the action heads can express, and what it would do.

Both come from the rules themselves, run on a copy of the game.
"""

from typing import NamedTuple

import numpy as np

from game_env.compiled import kernel
from game_env.moba.movement import move_units
from game_env.moba.skills import begin_cast, can_target, release
from game_env.moba.state import HERO, OFFSET_STEPS, TARGETS
from game_env.moba.tables import LOCKED, PROJECTILE

_OFFSETS = 2 * OFFSET_STEPS + 1
_CALM = 1e-3  # of two aims that are as good, this favours the one with the smaller offset
_EFFORT = np.hypot(*(np.indices((_OFFSETS, _OFFSETS)) - OFFSET_STEPS)) * _CALM


class Aim(NamedTuple):
    target: int  # these three are the heads' choices
    offset_x: int
    offset_y: int
    end: tuple[float, float]  # of a shot that nothing stops; an area's centre; a victim
    landing: tuple[float, float]  # where the hero will stand


def aim_at(
    state: np.ndarray, rules: np.ndarray, button: int, legal: np.ndarray, cursor: np.ndarray
) -> Aim | None:
    """For blue in GAME [1], among the `legal` targets. None if the ability can take none."""
    side = state[0]["sides"][0]
    ability = rules[0]["kits"][side["hero"]["kit"]]["abilities"][button]
    body = np.array(side["units"][HERO][["x", "y"]].tolist())
    places = np.full((TARGETS, _OFFSETS, _OFFSETS, 2), np.nan)
    _list_aims(state.copy(), rules, button, legal, places)
    ways, wish = places - body, cursor - body
    if ability["delivery"] == PROJECTILE:
        turn = np.arctan2(ways[..., 1], ways[..., 0]) - np.arctan2(wish[1], wish[0])
        errors = np.where(ways.any(axis=-1), np.abs((turn + np.pi) % (2 * np.pi) - np.pi), np.nan)
    else:
        wish = wish * min(1, ability["range"] / max(np.hypot(*wish), 1e-6))
        errors = np.linalg.norm(ways - wish, axis=-1)
    if np.isnan(errors).all():
        return None
    choice = np.unravel_index(np.nanargmin(errors + _EFFORT), errors.shape)
    target, offset_x, offset_y = map(int, choice)
    x, y, landing_x, landing_y = _rehearse(state.copy(), rules, button, target, offset_x, offset_y)
    return Aim(target, offset_x, offset_y, (x, y), (landing_x, landing_y))


@kernel
def _list_aims(
    state: np.ndarray, rules: np.ndarray, button: int, legal: np.ndarray, places: np.ndarray
) -> None:
    side, foe = state[0].sides[0], state[0].sides[1]
    ability, order = rules[0].kits[side.hero.kit].abilities[button], side.order
    for target in range(TARGETS):
        order.button, order.target = button, side.targets[target]
        if not (legal[target] and can_target(foe, ability, order.target)):
            continue
        for x in range(_OFFSETS):
            for y in range(_OFFSETS):
                free = ability.delivery != LOCKED
                order.offset_x, order.offset_y = (
                    (x - OFFSET_STEPS) * free,
                    (y - OFFSET_STEPS) * free,
                )
                begin_cast(side, foe, ability, 0)
                places[target, x, y, 0], places[target, x, y, 1] = side.hero.aim_x, side.hero.aim_y


@kernel
def _rehearse(
    state: np.ndarray, rules: np.ndarray, button: int, target: int, offset_x: int, offset_y: int
) -> tuple[float, float, float, float]:
    side, foe = state[0].sides[0], state[0].sides[1]
    hero, body, order, shot = side.hero, side.units[HERO], side.order, side.missiles[0]
    ability = rules[0].kits[hero.kit].abilities[button]
    order.button, order.target = button, side.targets[target]
    order.offset_x, order.offset_y = offset_x - OFFSET_STEPS, offset_y - OFFSET_STEPS
    shot.active, hero.dashing_until = False, 0
    begin_cast(side, foe, ability, 0)
    release(side, ability, 0)
    for _ in range(hero.dashing_until):
        move_units(side, rules[0])
    x, y = hero.aim_x * 1.0, hero.aim_y * 1.0
    if ability.delivery == PROJECTILE:
        x, y = shot.x + shot.vx * (shot.ends_at + 1), shot.y + shot.vy * (shot.ends_at + 1)
    elif ability.delivery == LOCKED:
        x, y = foe.units[order.target].x, foe.units[order.target].y
    return x, y, body.x, body.y

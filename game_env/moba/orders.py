"""From an action to an order, and from the order to what the hero does each tick."""

import numpy as np

from game_env.compiled import Record, rule
from game_env.moba.movement import slowed, steer, stop, within
from game_env.moba.skills import begin_cast, can_cast, can_target, release
from game_env.moba.state import (
    ATTACK,
    HERO,
    MOVE,
    MOVE_STEPS,
    NOBODY,
    OFFSET_STEPS,
    RECALL,
    SUMMONER,
    WAIT,
)
from game_env.moba.tables import LOCKED


@rule
def _is_legal(action: np.ndarray, masks: Record) -> bool:
    button = action[0]
    if button == MOVE:
        return masks.button[MOVE] and masks.move_x[action[1]] and masks.move_y[action[2]]
    if ATTACK <= button <= SUMMONER:
        return masks.button[button] and masks.target[button, action[5]]
    return masks.button[button]


@rule
def clear(order: Record) -> None:
    order.button, order.target = WAIT, NOBODY
    order.move_x = order.move_y = order.offset_x = order.offset_y = 0


@rule
def take_action(side: Record, action: np.ndarray, masks: Record, can_act: bool) -> None:
    """Queue an action behind the reaction delay. A masked one becomes a wait.

    Under a cap, only a change of order counts, and a side that has none left keeps its last.
    """
    side.order = side.pending
    order = side.pending if side.delay else side.order
    _read(order, side, action, masks)
    if side.refill:
        if side.held:
            _copy(side.given, order)
        elif _copy(order, side.given) and can_act:
            side.debt += 1
        side.debt = max(side.debt - side.refill, 0)


@rule
def _copy(source: Record, to: Record) -> bool:
    """True if that changed it."""
    before = to.button, to.target, to.move_x, to.move_y, to.offset_x, to.offset_y
    to.button, to.target = source.button, source.target
    to.move_x, to.move_y = source.move_x, source.move_y
    to.offset_x, to.offset_y = source.offset_x, source.offset_y
    return before != (to.button, to.target, to.move_x, to.move_y, to.offset_x, to.offset_y)


@rule
def _read(order: Record, side: Record, action: np.ndarray, masks: Record) -> None:
    clear(order)
    if not _is_legal(action, masks):
        return
    order.button = action[0]
    if order.button == MOVE:
        order.move_x, order.move_y = action[1] - MOVE_STEPS, action[2] - MOVE_STEPS
    if ATTACK <= order.button <= SUMMONER:
        order.target = side.targets[action[5]]
    if ATTACK < order.button <= SUMMONER:
        order.offset_x, order.offset_y = action[3] - OFFSET_STEPS, action[4] - OFFSET_STEPS


@rule
def _walk(side: Record, dx: float, dy: float, tick: int) -> None:
    hero, body = side.hero, side.units[HERO]
    speed = hero.speed * (1 + hero.haste) if tick < hero.hasted_until else hero.speed
    steer(body, dx, dy, slowed(body, speed, tick))


@rule
def _use_ability(side: Record, foe: Record, ability: Record, tick: int) -> None:
    order, body = side.order, side.units[HERO]
    if not can_target(foe, ability, order.target):
        return
    if ability.delivery == LOCKED:
        victim = foe.units[order.target]
        if not within(body, victim, ability.range + victim.radius):
            _walk(side, victim.x - body.x, victim.y - body.y, tick)
            return
    if can_cast(side.hero, ability, order.button, tick):
        begin_cast(side, foe, ability, tick)


@rule
def obey(side: Record, foe: Record, rules: Record, tick: int) -> None:
    """Follow the order for one tick. An order that has become illegal does nothing."""
    hero, body, order = side.hero, side.units[HERO], side.order
    abilities = rules.kits[hero.kit].abilities
    if not body.alive or tick < body.stunned_until:
        hero.casting = WAIT
        hero.busy_until = hero.dashing_until = hero.recall_at = 0
        if tick >= body.pushed_until:
            stop(body)
        return
    if tick >= hero.dashing_until:
        stop(body)
    if hero.casting == WAIT and tick >= hero.busy_until and not hero.recall_at:
        if order.button == MOVE:
            _walk(side, order.move_x * side.facing, order.move_y * 1.0, tick)
        elif order.button == RECALL:
            hero.recall_at = tick + rules.recall
            clear(order)  # so that a blow which breaks it does not start it again
        elif order.button != WAIT:
            _use_ability(side, foe, abilities[order.button], tick)
    if hero.casting != WAIT and tick >= hero.busy_until:
        release(side, abilities[hero.casting], tick)

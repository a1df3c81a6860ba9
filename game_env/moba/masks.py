"""Which choices are legal, judged for the moment at which a delayed action takes effect.

Masked are: moves into walls; abilities that are cooling down, unaffordable or without a target;
everything but waiting while stunned, recalling, dead or out of actions; and what the hero's file
forbids (a skill below its level, a kind of target that it cannot take).
"""

from game_env.compiled import Record, rule
from game_env.moba.movement import terrain_at, within
from game_env.moba.skills import can_cast, can_target
from game_env.moba.state import (
    ATTACK,
    BURST,
    HERO,
    MOVE,
    MOVE_STEPS,
    OFFSET_STEPS,
    RECALL,
    SELF,
    SUMMONER,
    TARGETS,
    TICKS_PER_DECISION,
    WAIT,
)
from game_env.moba.tables import WALL

WALL_GAP = 0.25  # a wall this near blocks a direction
TARGET_SLACK = 2.5  # how far beyond an ability's range a target may be


@rule
def _mask_moves(masks: Record, side: Record, rules: Record) -> None:
    body = side.units[HERO]
    masks.move_x[MOVE_STEPS] = masks.move_y[MOVE_STEPS] = True
    for sign in (-1, 1):
        open_x = terrain_at(rules, body.x + sign * side.facing * WALL_GAP, body.y) != WALL
        open_y = terrain_at(rules, body.x, body.y + sign * WALL_GAP) != WALL
        for step in range(1, MOVE_STEPS + 1):
            masks.move_x[MOVE_STEPS + sign * step] = open_x
            masks.move_y[MOVE_STEPS + sign * step] = open_y


@rule
def _mask_targets(masks: Record, side: Record, foe: Record, ability: Record, button: int) -> None:
    for choice in range(TARGETS):
        target = side.targets[choice]
        if can_target(foe, ability, target) and (
            target == SELF
            or within(side.units[HERO], foe.units[target], ability.range + TARGET_SLACK)
        ):
            masks.target[button, choice] = masks.button[button] = True


@rule
def write_masks(frame: Record, side: Record, foe: Record, rules: Record, tick: int) -> None:
    """Fill a zeroed frame's masks, after `observe` has chosen the targets."""
    masks, hero, body = frame.masks, side.hero, side.units[HERO]
    last_tick = tick + (side.delay + 1) * TICKS_PER_DECISION - 1  # in which the order still holds
    masks.button[WAIT] = True
    _mask_moves(masks, side, rules)
    for step in range(2 * OFFSET_STEPS + 1):
        masks.offset_x[step] = masks.offset_y[step] = True
    recalling = hero.recall_at > 0 or side.pending.button == RECALL
    frame.can_act = body.alive and last_tick >= body.stunned_until and not recalling
    side.held = frame.can_act and side.debt > BURST - 1
    frame.can_act = frame.can_act and not side.held
    if not frame.can_act:
        return
    masks.button[MOVE] = True
    emptier = min(body.health / body.max_health, hero.mana / hero.max_mana)
    masks.button[RECALL] = emptier < rules.recall_below
    for button in range(ATTACK, SUMMONER + 1):
        ability = rules.kits[hero.kit].abilities[button]
        # An attack may be ordered early: the hero closes in, and strikes when it can.
        if button == ATTACK or (
            can_cast(hero, ability, button, last_tick) and side.pending.button != button
        ):
            _mask_targets(masks, side, foe, ability, button)

"""Whether to go all in, and the skills that start, win or end a fight."""

import numpy as np

from game_env.compiled import Record, rule
from game_env.moba.bots.casting import cast_on_self, dash
from game_env.moba.bots.senses import (
    MELEE_REACH,
    cells,
    enemy_guard,
    health_lead,
    is_melee,
    is_needed_at_home,
    minions_within,
    place,
    share,
)
from game_env.moba.movement import length
from game_env.moba.state import ATTACK, SKILL_1, TOWER
from game_env.moba.tables import FRENZY, SHIELD, SHIFT, VEIL


@rule
def wants_brawl(frame: Record, style: Record, rules: Record) -> bool:
    enemy, guard = frame.enemy_hero[0], enemy_guard(frame)
    from_guard = length(cells(enemy.dx) - cells(guard.dx), cells(enemy.dy) - cells(guard.dy))
    if not enemy.present or from_guard < rules.kinds[TOWER + guard.crystal].reach + style.tower_gap:
        return False
    if is_needed_at_home(frame):
        return False
    nerve = (
        style.mark_nerve * (enemy.marked > 0 or enemy.stunned > 0)
        + style.close_nerve * (cells(enemy.distance) < MELEE_REACH)
        + style.melee_nerve * is_melee(enemy)
        + style.spent_nerve * (min(enemy.skill_1_wait, enemy.skill_2_wait) > 8 or enemy.mana < 10)
        + style.minion_nerve * minions_within(frame, 5.0)
    )
    return cells(enemy.distance) < 8 and health_lead(frame) + nerve > style.brawl_lead


@rule
def _can_finish(frame: Record, kit: Record) -> bool:
    """Whether the enemy is marked, with one of this kit's finishers ready and in range."""
    me, enemy = frame.hero[0], frame.enemy_hero[0]
    waits = (me.skill_1_wait, me.skill_2_wait, me.skill_3_wait)
    for index in range(len(waits)):
        skill = kit.abilities[SKILL_1 + index]
        near = cells(enemy.distance) < skill.range + skill.radius
        if skill.on_marked.count and near and waits[index] + 4 < enemy.marked:
            return True
    return False


@rule
def change_stance(action: np.ndarray, frame: Record, mind: Record, rules: Record) -> bool:
    """Take the shorter reach for a brawl or an unguarded tower, and the longer one otherwise."""
    kit, other = rules.kits[mind.kit], rules.kits[mind.kit ^ 1]
    enemy, guard = frame.enemy_hero[0], enemy_guard(frame)
    close_in = mind.brawling and (cells(enemy.distance) < MELEE_REACH or _can_finish(frame, other))
    cornered = enemy.present != 0 and is_melee(enemy) and cells(enemy.distance) < MELEE_REACH
    wrecking = not enemy.present and guard.targets_minion != 0 and guard.in_reach != 0
    if other.abilities[ATTACK].range < kit.abilities[ATTACK].range:
        wanted = close_in or cornered or wrecking
    else:
        wanted = not (mind.brawling or cornered or wrecking)
    return wanted and cast_on_self(action, frame, kit, SHIFT)


@rule
def press(action: np.ndarray, frame: Record, mind: Record, kit: Record) -> bool:
    """Use what helps when blows are being traded."""
    me, enemy = frame.hero[0], frame.enemy_hero[0]
    if not (mind.brawling or (enemy.in_reach and share(me.mana) > mind.style.trade_mana)):
        return False
    away = -1.0 if cells(enemy.distance) < MELEE_REACH + 1 else 0.0
    if enemy.in_reach and cast_on_self(action, frame, kit, FRENZY, 3 * away, mind.strafe):
        return True
    if is_melee(me) and not enemy.in_reach and cast_on_self(action, frame, kit, VEIL):
        return True
    return enemy.attacking != 0 and cast_on_self(action, frame, kit, SHIELD, 0.0, mind.strafe)


@rule
def break_away(action: np.ndarray, frame: Record, kit: Record) -> bool:
    return (
        cast_on_self(action, frame, kit, VEIL)
        or dash(action, frame, kit, -1.0, -place(frame.hero[0])[1] / 4)
        or cast_on_self(action, frame, kit, SHIELD)
    )

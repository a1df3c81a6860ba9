"""Choosing and aiming a skill, from what the hero's file says that it does."""

import numpy as np

from game_env.compiled import Record, rule, uniform
from game_env.moba import spec
from game_env.moba.bots.senses import cells, drift, health_lead, health_points, share
from game_env.moba.effects import includes, total_damage
from game_env.moba.movement import length
from game_env.moba.state import (
    LEAD_PER_STEP,
    OFFSET_STEPS,
    SKILL_1,
    SUMMONER,
    TARGET_HERO,
    TARGET_MINIONS,
    TARGET_SELF,
    TICKS_PER_DECISION,
)
from game_env.moba.tables import AREA, PROJECTILE, PULL, SHIFT

MINION_BODY = 0.35


@rule
def order(
    action: np.ndarray, frame: Record, button: int, target: int, x: float = 0.0, y: float = 0.0
) -> bool:
    """Order an ability with an offset in steps, if the masks allow it."""
    if not frame.masks.target[button, target]:
        return False
    action[0], action[5] = button, target
    action[3] = OFFSET_STEPS + min(max(round(x), -OFFSET_STEPS), OFFSET_STEPS)
    action[4] = OFFSET_STEPS + min(max(round(y), -OFFSET_STEPS), OFFSET_STEPS)
    return True


@rule
def cast_on_self(
    action: np.ndarray, frame: Record, kit: Record, effect: int, x: float = 0.0, y: float = 0.0
) -> bool:
    """Order the first ability that gives its caster this effect."""
    for button in range(SKILL_1, SUMMONER + 1):
        effects = kit.abilities[button].on_cast
        meant = includes(effects, effect) and (effect == SHIFT or not includes(effects, SHIFT))
        if meant and order(action, frame, button, TARGET_SELF, x, y):
            return True
    return False


@rule
def dash(action: np.ndarray, frame: Record, kit: Record, dx: float, dy: float) -> bool:
    scale = OFFSET_STEPS / max(abs(dx), abs(dy), 1e-6)
    for button in range(SKILL_1, SUMMONER + 1):
        if kit.abilities[button].dash_speed and order(
            action, frame, button, TARGET_SELF, dx * scale, dy * scale
        ):
            return True
    return False


@rule
def _is_blocked(frame: Record, kit: Record, x: float, y: float, radius: float) -> bool:
    """Whether a minion stands in the way of a shot at (x, y)."""
    from_x, from_y = drift(frame, kit)
    x, y = x - from_x, y - from_y
    far = max(length(x, y), 1e-6)
    for index in range(len(frame.enemy_minions)):
        minion = frame.enemy_minions[index]
        dx, dy = cells(minion.dx) - from_x, cells(minion.dy) - from_y
        along, across = (dx * x + dy * y) / far, (dx * y - dy * x) / far
        if minion.present and -0.3 < along < far and abs(across) < radius + MINION_BODY:
            return True
    return False


@rule
def _is_sweep(ability: Record) -> bool:
    """An area around the caster."""
    return ability.delivery == AREA and ability.range == 0


@rule
def _is_too_early(
    frame: Record, mind: Record, ability: Record, twin: Record, flight: float
) -> bool:
    """Whether to save a finisher, or a cooldown that one shares from the other stance."""
    me, enemy = frame.hero[0], frame.enemy_hero[0]
    if total_damage(ability.on_hit, mind) >= health_points(enemy):
        return False
    marked = enemy.marked * TICKS_PER_DECISION > flight + TICKS_PER_DECISION
    spare_mana = share(me.mana) > mind.style.finisher_mana
    if not ability.on_marked.count:
        return twin.on_marked.count > 0 and (mind.brawling if marked else not spare_mana)
    no_mark_soon = _is_sweep(ability) and mind.brawling and me.skill_1_wait > 12
    return not (marked or spare_mana or no_mark_soon or enemy.stunned > 3)


@rule
def cast_at_hero(
    action: np.ndarray, frame: Record, mind: Record, style: Record, rules: Record
) -> bool:
    enemy, kit, other_stance = frame.enemy_hero[0], rules.kits[mind.kit], rules.kits[mind.kit ^ 1]
    for button in range(SKILL_1, SUMMONER + 1):
        ability = kit.abilities[button]
        target = TARGET_SELF if _is_sweep(ability) else TARGET_HERO
        if not (enemy.present and ability.on_hit.count and frame.masks.target[button, target]):
            continue
        if ability.dash_speed and not mind.brawling:
            continue
        if includes(ability.on_hit, PULL) and health_lead(frame) < style.trade_lead:
            continue
        flight = ability.windup + ability.delay + cells(enemy.distance) / ability.speed
        held = enemy.stunned * TICKS_PER_DECISION - TICKS_PER_DECISION
        lead = max(flight - max(held, 0), 0) * style.lead / spec.PER_SPEED
        if mind.steady < style.lead_after:
            lead = 0.0  # one who weaves is best met where they are
        lead_x = enemy.vx * lead + (2 * uniform(mind) - 1) * style.aim_error
        lead_y = enemy.vy * lead + (2 * uniform(mind) - 1) * style.aim_error
        x, y = cells(enemy.dx) + lead_x, cells(enemy.dy) + lead_y
        reach = ability.range * (1.04 if ability.delivery == AREA else style.shot_range)
        if length(x, y) > (ability.radius if _is_sweep(ability) else reach):
            continue
        stoppable = ability.delivery == PROJECTILE and not ability.pierces
        if style.combos and (
            _is_too_early(frame, mind, ability, other_stance.abilities[button], flight)
            or (stoppable and _is_blocked(frame, kit, x, y, ability.radius))
        ):
            continue
        step = LEAD_PER_STEP
        return order(action, frame, button, target, lead_x / step, lead_y / step)
    return False


@rule
def _caught_with(frame: Record, centre: Record, radius: float) -> int:
    caught = 0
    for index in range(len(frame.enemy_minions)):
        other = frame.enemy_minions[index]
        gap = length(cells(other.dx) - cells(centre.dx), cells(other.dy) - cells(centre.dy))
        caught += other.present and gap < radius + MINION_BODY
    return caught


@rule
def cast_at_minions(action: np.ndarray, frame: Record, style: Record, kit: Record) -> bool:
    """Spend spare mana on the wave. Single shots and dashes are kept while a hero is about."""
    if share(frame.hero[0].mana) < style.push_mana:
        return False
    for button in range(SKILL_1, SUMMONER + 1):
        ability = kit.abilities[button]
        is_area = ability.delivery == AREA
        clears = ability.pierces or (is_area and not ability.dash_speed)
        if not ability.on_hit.count or (frame.enemy_hero[0].present and not clears):
            continue
        kept = ability.on_marked.count and frame.enemy_hero[0].present
        if kept and share(frame.hero[0].mana) < style.finisher_push_mana:
            continue
        if _is_sweep(ability):
            if _caught_with(frame, frame.hero[0], ability.radius) > 1 and order(
                action, frame, button, TARGET_SELF
            ):
                return True
            continue
        if ability.dash_speed and cells(frame.hero[0].guard_margin) < 4:
            continue
        best, most = -1, 1 if is_area else 0
        for index in range(len(frame.enemy_minions)):
            minion = frame.enemy_minions[index]
            if minion.fighting and cells(minion.distance) < ability.range:
                caught = _caught_with(frame, minion, ability.radius) if is_area else 1
                if caught > most:
                    best, most = index, caught
        if best >= 0 and order(action, frame, button, TARGET_MINIONS + best):
            return True
    return False

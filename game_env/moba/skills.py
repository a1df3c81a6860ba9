"""Casting an ability: what it needs, where it is aimed, its wind-up and its release."""

from game_env.compiled import Record, rule
from game_env.moba.effects import can_be_hurt, help_caster, is_structure
from game_env.moba.missiles import launch
from game_env.moba.movement import length, steer
from game_env.moba.state import ATTACK, HERO, LEAD_PER_STEP, NOBODY, OFFSET_STEPS, SELF, WAIT
from game_env.moba.tables import NO_DELIVERY
from game_env.moba.vision import REVEAL_TICKS


@rule
def can_cast(hero: Record, ability: Record, button: int, tick: int) -> bool:
    return (
        tick >= hero.ready_at[button] and hero.level >= ability.level and hero.mana >= ability.mana
    )


@rule
def can_target(foe: Record, ability: Record, target: int) -> bool:
    if target == SELF:
        return ability.targets_self
    if target == NOBODY or not (foe.units[target].visible and can_be_hurt(foe, target)):
        return False
    if target == HERO:
        return ability.targets_hero
    return ability.targets_structure if is_structure(target) else ability.targets_minion


@rule
def _aim(side: Record, foe: Record, ability: Record) -> None:
    """Aim at the target plus the offset, pulled back into range."""
    order, body = side.order, side.units[HERO]
    dx, dy = order.offset_x * side.facing, order.offset_y * 1.0
    if order.target == SELF:
        dx, dy = dx * ability.range / OFFSET_STEPS, dy * ability.range / OFFSET_STEPS
    else:
        anchor = foe.units[order.target]
        dx, dy = anchor.x - body.x + dx * LEAD_PER_STEP, anchor.y - body.y + dy * LEAD_PER_STEP
    scale = min(1.0, ability.range / max(length(dx, dy), 1e-6))
    side.hero.aim_x, side.hero.aim_y = body.x + dx * scale, body.y + dy * scale


@rule
def begin_cast(side: Record, foe: Record, ability: Record, tick: int) -> None:
    """Pay for the ordered ability and wind it up. Only a stun or death stops it now."""
    hero, order = side.hero, side.order
    _aim(side, foe, ability)
    hero.mana -= ability.mana
    hero.ready_at[order.button] = tick + ability.cooldown
    if order.button == ATTACK and tick < hero.frenzied_until:
        hero.ready_at[ATTACK] = tick + round(ability.cooldown / (1 + hero.frenzy))
    hero.casting, hero.cast_target = order.button, order.target
    hero.busy_until = tick + ability.windup
    hero.revealed_until = hero.busy_until + REVEAL_TICKS
    hero.veiled_until = 0


@rule
def release(side: Record, ability: Record, tick: int) -> None:
    hero, body = side.hero, side.units[HERO]
    if ability.delivery != NO_DELIVERY:
        launch(side, ability, tick)
    help_caster(hero, ability.on_cast, hero.casting, tick)
    if ability.dash_speed:
        dx, dy = hero.aim_x - body.x, hero.aim_y - body.y
        ticks = int(length(dx, dy) / ability.dash_speed) + 1
        steer(body, dx, dy, length(dx, dy) / ticks)
        hero.dashing_until = hero.busy_until = tick + ticks
    hero.casting = WAIT

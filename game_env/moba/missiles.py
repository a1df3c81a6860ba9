"""Abilities in flight: locked-on hits, aimed projectiles and delayed areas."""

from math import ceil

from game_env.compiled import Record, rule
from game_env.moba.effects import can_be_hurt, is_structure, strike
from game_env.moba.movement import distance, steer, stop, within
from game_env.moba.state import HERO, MISSILES, NOBODY
from game_env.moba.tables import AREA, LOCKED, PROJECTILE


@rule
def launch(side: Record, ability: Record, tick: int) -> None:
    """Release what the hero has wound up. Nothing leaves while every slot is in flight."""
    hero, body = side.hero, side.units[HERO]
    for index in range(MISSILES):
        missile = side.missiles[index]
        if missile.active:
            continue
        side.flying += 1
        missile.active, missile.struck, missile.left_at = True, 0, tick
        missile.kit, missile.button, missile.target = hero.kit, hero.casting, hero.cast_target
        missile.x, missile.y = body.x, body.y
        stop(missile)
        if ability.delivery == AREA:
            missile.x, missile.y = hero.aim_x, hero.aim_y
            missile.ends_at = tick + ability.delay
        elif ability.delivery == PROJECTILE:
            dx, dy = hero.aim_x - body.x, hero.aim_y - body.y
            steer(missile, dx if dx or dy else side.facing, dy, ability.speed)
            missile.ends_at = tick + ceil(ability.range / ability.speed) - 1
        return


@rule
def _touches(missile: Record, foe: Record, index: int, ability: Record) -> bool:
    unit = foe.units[index]
    return (
        can_be_hurt(foe, index)
        and (ability.targets_structure or not is_structure(index))
        and not missile.struck & (1 << index)
        and within(missile, unit, ability.radius + unit.radius)
    )


@rule
def _first_touched(missile: Record, foe: Record, ability: Record) -> int:
    first, nearest = NOBODY, 1e9
    for index in range(foe.used):
        if _touches(missile, foe, index, ability) and distance(missile, foe.units[index]) < nearest:
            first, nearest = index, distance(missile, foe.units[index])
    return first


@rule
def _advance(missile: Record, foe: Record, ability: Record, tick: int) -> int:
    """Fly for a tick, and return a bit for each unit that is hit."""
    if ability.delivery == LOCKED:
        victim = foe.units[missile.target]
        if not victim.alive or within(missile, victim, ability.speed + victim.radius):
            missile.active = False
            return 1 << missile.target if victim.alive else 0
        steer(missile, victim.x - missile.x, victim.y - missile.y, ability.speed)
    else:
        missile.active = tick < missile.ends_at
    missile.x += missile.vx
    missile.y += missile.vy

    hits = 0
    if ability.delivery == PROJECTILE and not ability.pierces:
        first = _first_touched(missile, foe, ability)
        if first != NOBODY:
            hits, missile.active = 1 << first, False
    elif ability.delivery == PROJECTILE or not missile.active:
        for index in range(foe.used):
            if _touches(missile, foe, index, ability):
                hits |= 1 << index
    missile.struck |= hits
    return hits


@rule
def _retire(side: Record, missile: Record, ability: Record) -> None:
    side.flying -= 1
    if ability.delivery != LOCKED:
        side.aim.shots += 1
        side.aim.hits += missile.struck != 0
        side.aim.hero_hits += missile.struck & (1 << HERO) != 0


@rule
def fly_missiles(side: Record, foe: Record, rules: Record, tick: int) -> None:
    for slot in range(MISSILES if side.flying else 0):
        missile = side.missiles[slot]
        if missile.active:
            kit = rules.kits[missile.kit]
            hits = _advance(missile, foe, kit.abilities[missile.button], tick)
            if not missile.active:
                _retire(side, missile, kit.abilities[missile.button])
            for index in range(foe.used if hits else 0):
                if hits & (1 << index):
                    strike(side, foe.units[index], kit, missile, tick)

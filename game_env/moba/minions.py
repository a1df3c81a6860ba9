"""Waves of minions. They think once per decision, and keep to the lane."""

from game_env.compiled import Record, rule, uniform
from game_env.moba.effects import can_be_hurt, is_structure
from game_env.moba.movement import distance, slowed, steer, stop, within
from game_env.moba.schema import LANE_ROWS
from game_env.moba.state import (
    CRYSTAL,
    FIRST_MINION,
    HERO,
    NOBODY,
    SIEGE,
    TICKS_PER_DECISION,
    TICKS_PER_SECOND,
    UNITS,
)

RADIUS = 0.35
LANE_EDGE = LANE_ROWS / 2 - RADIUS
NOTICE = 5.0  # how far a minion looks for a fight
SPACING = 0.8


@rule
def _spawn(game: Record, s: int, rules: Record, kind: int, place: int, y: float) -> None:
    """Put a minion in a free slot. A side with every slot full gets none."""
    side, stats = game.sides[s], rules.kinds[kind]
    lead = max(side.score.gold - game.sides[1 - s].score.gold, 0) / 100
    boost = 1 + min(rules.lead_bonus * lead * game.tick / (60 * TICKS_PER_SECOND), 1)
    for index in range(FIRST_MINION, UNITS):
        minion = side.units[index]
        # A slot rests for a second, so that no order meant for the dead one finds the new one.
        if minion.alive or (minion.died_at and game.tick < minion.died_at + TICKS_PER_SECOND):
            continue
        side.used = max(side.used, index + 1)
        minion.alive, minion.kind, minion.radius, minion.target = True, kind, RADIUS, NOBODY
        minion.x = (rules.kinds[CRYSTAL].x + 3 - place * SPACING) * side.facing
        minion.y = minion.lane_y = y
        minion.max_health = stats.health * boost * (1 + rules.health_growth) ** game.waves
        minion.health = minion.max_health
        minion.damage = stats.damage * boost * (1 + rules.damage_growth) ** game.waves
        minion.structure_damage = minion.damage * (1 + rules.structure_damage_growth) ** game.waves
        minion.slowed_until = minion.stunned_until = minion.marked_until = 0
        return


@rule
def send_wave(game: Record, rules: Record) -> None:
    """Both sides get the same wave, in a formation that the game's seed varies."""
    with_siege = (game.waves + 1) % rules.siege_every == 0
    for place in range(rules.wave_size + with_siege):
        kind = rules.wave[place] if place < rules.wave_size else SIEGE
        y = (0.3 + uniform(game) * (LANE_EDGE - 0.3)) * (1 if place % 2 else -1)
        for s in range(2):
            _spawn(game, s, rules, kind, place, y)
    game.waves += 1


@rule
def _can_fight(minion: Record, foe: Record, index: int, reach: float) -> bool:
    enemy = foe.units[index]
    return (
        enemy.visible & within(minion, enemy, NOTICE + enemy.radius)
        and can_be_hurt(foe, index)
        and abs(enemy.y) < LANE_EDGE + reach + enemy.radius
    )


@rule
def _choose_target(minion: Record, foe: Record, reach: float, tick: int) -> int:
    """A hero who has just hurt ours, else the nearest minion or structure, else the hero."""
    hero_near = _can_fight(minion, foe, HERO, reach)
    if hero_near and tick < foe.hero.provoked_until:
        return HERO
    if minion.target > HERO and _can_fight(minion, foe, minion.target, reach):
        return minion.target
    best, nearest = HERO if hero_near else NOBODY, 1e9
    for index in range(HERO + 1, foe.used):
        if _can_fight(minion, foe, index, reach) and distance(minion, foe.units[index]) < nearest:
            best, nearest = index, distance(minion, foe.units[index])
    return best


@rule
def command_minions(side: Record, foe: Record, rules: Record, tick: int) -> None:
    while side.used > FIRST_MINION and not side.units[side.used - 1].alive:
        side.used -= 1
    for index in range(FIRST_MINION, side.used):
        minion = side.units[index]
        if not minion.alive or tick < minion.stunned_until:
            continue
        stats = rules.kinds[minion.kind]
        minion.target = _choose_target(minion, foe, stats.reach, tick)
        if minion.target == NOBODY:
            to_end = -rules.kinds[CRYSTAL].x - minion.x * side.facing
            dx, y = min(to_end, 2.0) * side.facing, minion.lane_y
        else:
            enemy = foe.units[minion.target]
            if within(minion, enemy, stats.reach + enemy.radius):
                stop(minion)
                if tick >= minion.attack_at:
                    minion.attack_at = tick + stats.period
                    besieging = is_structure(minion.target)
                    enemy.harm += minion.structure_damage if besieging else minion.damage
                continue
            dx, y = enemy.x - minion.x, min(max(enemy.y, -LANE_EDGE), LANE_EDGE)
        no_overshoot = max(abs(dx), abs(y - minion.y)) / TICKS_PER_DECISION
        steer(minion, dx, y - minion.y, min(slowed(minion, stats.speed, tick), no_overshoot))

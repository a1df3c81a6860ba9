"""Settling a tick's damage: healing, shields, deaths and bounties."""

from game_env.compiled import Record, rule
from game_env.moba.effects import heal, is_structure
from game_env.moba.growth import earn
from game_env.moba.movement import stop, within
from game_env.moba.state import CRYSTAL, FIRST_MINION, HERO, NOBODY

EXPERIENCE_RADIUS = 10.0


@rule
def take_damage(side: Record, tick: int) -> int:
    """Apply the harm that this side's units took, and return a bit for each that died."""
    hero, body = side.hero, side.units[HERO]
    if hero.healing > 0:
        heal(body, hero.healing)
        hero.healing = 0
    if body.harm > 0:
        hero.recall_at = 0
        if tick < hero.shielded_until:
            absorbed = min(hero.shield, body.harm)
            hero.shield -= absorbed
            body.harm -= absorbed
    deaths = 0
    for index in range(side.used):
        unit = side.units[index]
        if unit.harm > 0:
            lost = min(unit.harm, unit.health)
            unit.health -= lost
            unit.harm = 0
            if is_structure(index):
                side.score.tower_health -= lost / unit.max_health
            if unit.alive and unit.health <= 0:
                unit.alive = unit.visible = False
                unit.died_at, unit.target = tick, NOBODY
                stop(unit)
                deaths |= 1 << index
    return deaths


@rule
def collect_bounties(side: Record, foe: Record, deaths: int, rules: Record, tick: int) -> None:
    """Pay `side` for the enemy's dead. A minion's gold needs the last hit."""
    body = side.units[HERO]
    for index in range(foe.used):
        if not deaths & (1 << index):
            continue
        dead = foe.units[index]
        bounty = rules.kinds[dead.kind]
        paid = present = True
        if index >= FIRST_MINION:
            paid = dead.struck_by_hero_at == tick
            present = body.alive and within(body, dead, EXPERIENCE_RADIUS)
            side.score.last_hit += paid
        elif index == CRYSTAL:
            side.score.win += 1
        elif index == HERO:
            side.score.kill += 1
            foe.score.death += 1
            foe.hero.respawn_at = tick + rules.respawn + int(rules.respawn_growth * tick)
        earn(side, bounty.gold * paid, bounty.experience * present)

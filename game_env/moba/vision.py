"""Fog of war. Sight is a radius: walls do not block it, and bushes and veils hide a hero."""

from game_env.compiled import Record, rule
from game_env.moba.movement import terrain_at, within
from game_env.moba.state import FIRST_MINION, HERO
from game_env.moba.tables import BUSH

HERO_SIGHT = 10.5
STRUCTURE_SIGHT = 8.0
MINION_SIGHT = 6.0
CLOSE_SIGHT = 2.5  # a hero this near sees into a bush, and through a veil
REVEAL_TICKS = 30  # using an ability gives a hero away for this long


@rule
def in_sight(side: Record, thing: Record) -> bool:
    """Whether any living unit of `side` is near enough to see something in the open."""
    for index in range(side.used):
        sight = MINION_SIGHT
        if index < FIRST_MINION:
            sight = HERO_SIGHT if index == HERO else STRUCTURE_SIGHT
        if side.units[index].alive and within(side.units[index], thing, sight):
            return True
    return False


@rule
def look(side: Record, foe: Record, rules: Record, tick: int) -> None:
    """Decide which of the enemy's units `side` can see. Structures are always known."""
    for index in range(FIRST_MINION, foe.used):
        minion = foe.units[index]
        minion.visible = minion.alive and in_sight(side, minion)

    body, enemy = side.units[HERO], foe.units[HERO]
    enemy.visible = enemy.alive and in_sight(side, enemy)
    lurking = terrain_at(rules, enemy.x, enemy.y) == BUSH and tick >= foe.hero.revealed_until
    if lurking or tick < foe.hero.veiled_until:
        enemy.visible = enemy.alive and body.alive and within(body, enemy, CLOSE_SIGHT)
    if enemy.visible:
        side.last_seen.x, side.last_seen.y = enemy.x, enemy.y
        side.last_seen.health = enemy.health / enemy.max_health
        side.last_seen.tick = tick

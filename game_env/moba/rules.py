"""A game's start, and the order of one decision's phases.

Within a phase, neither side reads what the other writes, so neither gains from going first.
"""

from game_env.compiled import Record, rule, uniform
from game_env.moba.combat import collect_bounties, take_damage
from game_env.moba.growth import earn, grow
from game_env.moba.minions import command_minions, send_wave
from game_env.moba.missiles import fly_missiles
from game_env.moba.movement import length, move_units, terrain_at
from game_env.moba.orders import clear, obey
from game_env.moba.recovery import offer_pickup, recover, respawn
from game_env.moba.state import CRYSTAL, FIRST_MINION, HERO, NOBODY, TICKS_PER_DECISION, TOWER
from game_env.moba.structures import defend
from game_env.moba.tables import WALL

HERO_RADIUS = 0.5
STRUCTURE_RADIUS = 1.0


@rule
def _set_up(side: Record, rules: Record) -> None:
    hero, body = side.hero, side.units[HERO]
    kit = rules.kits[hero.kit]
    hero.level, hero.speed = 1, kit.speed
    hero.mana = hero.max_mana = kit.mana
    body.health = body.max_health = kit.health
    body.radius, side.used = HERO_RADIUS, FIRST_MINION
    respawn(side, rules)
    grow(side, rules)
    clear(side.pending)
    side.last_seen.x, side.last_seen.y, side.last_seen.health = -body.x, body.y, 1
    for kind in range(TOWER, CRYSTAL + 1):
        structure, stats = side.units[kind], rules.kinds[kind]
        structure.kind, structure.radius, structure.target = kind, STRUCTURE_RADIUS, NOBODY
        structure.x, structure.y = stats.x * side.facing, stats.y
        structure.health = structure.max_health = stats.health
        structure.damage = stats.damage
        structure.alive = structure.visible = True


@rule
def _scatter(side: Record, game: Record, rules: Record) -> None:
    """Move the hero to any open place short of the enemy tower's reach."""
    body, tower = side.units[HERO], rules.kinds[TOWER]
    home_x, home_y = body.x, body.y
    for _ in range(100):
        x = uniform(game) * (rules.half_width - tower.x) - rules.half_width
        body.x, body.y = x * side.facing, (2 * uniform(game) - 1) * rules.half_height
        safe = length(x + tower.x, body.y - tower.y) > tower.reach
        if safe and terrain_at(rules, body.x, body.y) != WALL:
            return
    body.x, body.y = home_x, home_y


@rule
def start(game: Record, rules: Record, random_starts: float) -> None:
    """Set up a zeroed game whose seed, heroes and delays are filled in."""
    scattered = uniform(game) < random_starts
    game.pickup_at = int(rules.pickup_period * (0.75 + 0.5 * uniform(game)))
    for index in range(2):
        side = game.sides[index]
        side.facing = 1 - 2 * index
        _set_up(side, rules)
        if scattered:
            _scatter(side, game, rules)


@rule
def _tick(game: Record, rules: Record) -> None:
    sides, tick = game.sides, game.tick
    for s in range(2):
        obey(sides[s], sides[1 - s], rules, tick)
    for s in range(2):
        move_units(sides[s], rules)
    for s in range(2):
        fly_missiles(sides[s], sides[1 - s], rules, tick)
    deaths = (take_damage(sides[0], tick), take_damage(sides[1], tick))
    for s in range(2):
        if deaths[1 - s]:
            collect_bounties(sides[s], sides[1 - s], deaths[1 - s], rules, tick)
    game.tick += 1


@rule
def is_over(game: Record, rules: Record) -> bool:
    standing = game.sides[0].units[CRYSTAL].alive and game.sides[1].units[CRYSTAL].alive
    return not standing or game.tick >= rules.time_limit


@rule
def _bars(side: Record) -> tuple[float, float]:
    body = side.units[HERO]
    return body.health / body.max_health, side.hero.mana / side.hero.max_mana


@rule
def play_decision(game: Record, rules: Record) -> None:
    """Advance by one decision, with both heroes' orders already given."""
    sides = game.sides
    before = (_bars(sides[0]), _bars(sides[1]))
    if game.tick >= game.waves * rules.wave_period:
        send_wave(game, rules)
    for s in range(2):
        command_minions(sides[s], sides[1 - s], rules, game.tick)
        defend(sides[s], sides[1 - s], rules, game.tick)
    for _ in range(TICKS_PER_DECISION):
        if not is_over(game, rules):
            _tick(game, rules)
    offer_pickup(game, rules)
    for s in range(2):
        side = sides[s]
        recover(side, rules, game.tick)
        earn(side, rules.gold_per_tick * TICKS_PER_DECISION, 0.0)
        grow(side, rules)
        health, mana = _bars(side)
        side.score.health += health - before[s][0]
        side.score.mana += mana - before[s][1]

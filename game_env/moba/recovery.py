"""How a hero gets well: regeneration, the fountain, recall, respawning and the pickup."""

from game_env.compiled import Record, rule
from game_env.moba.effects import heal
from game_env.moba.movement import length, stop
from game_env.moba.state import HERO, TICKS_PER_DECISION

PICKUP_RADIUS = 1.0


@rule
def _send_home(side: Record, rules: Record) -> None:
    body = side.units[HERO]
    body.x, body.y = rules.kinds[HERO].x * side.facing, rules.kinds[HERO].y
    stop(body)
    side.hero.recall_at = 0


@rule
def respawn(side: Record, rules: Record) -> None:
    hero, body = side.hero, side.units[HERO]
    _send_home(side, rules)
    # Coming back whole is no gain: otherwise death would pay back the health that it cost.
    side.score.health -= 1 - body.health / body.max_health
    side.score.mana -= 1 - hero.mana / hero.max_mana
    body.alive, body.health, hero.mana = True, body.max_health, hero.max_mana
    body.slowed_until = body.stunned_until = body.pushed_until = body.marked_until = 0
    hero.shielded_until = hero.hasted_until = hero.provoked_until = 0
    hero.frenzied_until = hero.veiled_until = 0
    hero.kit &= ~1


@rule
def _in_fountain(body: Record, facing: float, rules: Record) -> bool:
    fountain = rules.kinds[HERO]
    return length(body.x * facing - fountain.x, body.y - fountain.y) <= rules.fountain_radius


@rule
def _restore(side: Record, health_share: float, mana_share: float) -> None:
    hero, body = side.hero, side.units[HERO]
    heal(body, health_share * body.max_health)
    hero.mana = min(hero.mana + mana_share * hero.max_mana, hero.max_mana)


@rule
def recover(side: Record, rules: Record, tick: int) -> None:
    """One decision's worth of recovery."""
    hero, body = side.hero, side.units[HERO]
    if not body.alive:
        if tick >= hero.respawn_at:
            respawn(side, rules)
        return
    if hero.recall_at and tick >= hero.recall_at:
        _send_home(side, rules)
    kit = rules.kits[hero.kit]
    bonus = rules.fountain_restores if _in_fountain(body, side.facing, rules) else 0.0
    _restore(
        side,
        (kit.health_regeneration + bonus) * TICKS_PER_DECISION,
        (kit.mana_regeneration + bonus) * TICKS_PER_DECISION,
    )
    if _in_fountain(body, -side.facing, rules):
        body.harm += rules.fountain_damage * TICKS_PER_DECISION


@rule
def offer_pickup(game: Record, rules: Record) -> None:
    """Heroes who reach it together both get it."""
    if game.tick < game.pickup_at:
        return
    for index in range(2):
        body = game.sides[index].units[HERO]
        if body.alive and length(body.x, body.y - rules.pickup_y) <= PICKUP_RADIUS:
            _restore(game.sides[index], rules.pickup_restores, rules.pickup_restores)
            game.pickup_at = game.tick + rules.pickup_period

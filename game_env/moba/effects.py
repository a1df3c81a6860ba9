"""What abilities do when they land: damage, stun, slow, mark, shield, heal and haste."""

from game_env.compiled import Record, rule
from game_env.moba.movement import stop, within
from game_env.moba.state import ATTACK, CRYSTAL, FIRST_MINION, HERO, PASSIVE, TOWER
from game_env.moba.tables import DAMAGE, HASTE, HEAL, MARK, SHIELD, SLOW, STUN

PROVOKE_TICKS = 30  # how long hurting a hero draws the tower's and the minions' fire
ESCORT_RADIUS = 8.0
UNESCORTED_SHARE = 0.2  # of a hero's damage to a structure that no allied minion is near


@rule
def strength(effect: Record, hero: Record) -> float:
    return effect.amount + effect.per_level * (hero.level - 1) + effect.per_power * hero.power


@rule
def total_damage(effects: Record, hero: Record) -> float:
    total = 0.0
    for index in range(effects.count):
        if effects.each[index].kind == DAMAGE:
            total += strength(effects.each[index], hero)
    return total


@rule
def is_structure(index: int) -> bool:
    return TOWER <= index <= CRYSTAL


@rule
def can_be_hurt(side: Record, index: int) -> bool:
    """The crystal is safe while its tower stands."""
    return side.units[index].alive and not (index == CRYSTAL and side.units[TOWER].alive)


@rule
def heal(body: Record, amount: float) -> None:
    if body.alive:
        body.health = min(body.health + amount, body.max_health)


@rule
def help_caster(side: Record, effects: Record, tick: int) -> None:
    hero = side.hero
    for index in range(effects.count):
        effect = effects.each[index]
        if effect.kind == HEAL:
            heal(side.units[HERO], strength(effect, hero))
        elif effect.kind == SHIELD:
            hero.shield, hero.shielded_until = strength(effect, hero), tick + effect.ticks
        elif effect.kind == HASTE:
            hero.haste, hero.hasted_until = min(strength(effect, hero), 1), tick + effect.ticks


@rule
def _is_escorted(side: Record, structure: Record) -> bool:
    for index in range(FIRST_MINION, side.used):
        if side.units[index].alive and within(side.units[index], structure, ESCORT_RADIUS):
            return True
    return False


@rule
def _apply(side: Record, victim: Record, effects: Record, tick: int) -> None:
    help_caster(side, effects, tick)
    damage = total_damage(effects, side.hero)
    if is_structure(victim.kind):
        victim.harm += damage if _is_escorted(side, victim) else damage * UNESCORTED_SHARE
        return
    victim.harm += damage
    for index in range(effects.count):
        effect = effects.each[index]
        until = tick + effect.ticks
        if effect.kind == STUN:
            victim.stunned_until = max(victim.stunned_until, until)
            stop(victim)
        elif effect.kind == SLOW:
            victim.slow, victim.slowed_until = min(strength(effect, side.hero), 1), until
        elif effect.kind == MARK:
            victim.marked_until = until


@rule
def strike(side: Record, victim: Record, kit: Record, button: int, tick: int) -> None:
    """Land the ability of `side`'s hero on an enemy unit."""
    ability, hero = kit.abilities[button], side.hero
    victim.struck_by_hero_at = tick
    if victim.kind == HERO:
        hero.provoked_until = tick + PROVOKE_TICKS
    if ability.on_marked.count and tick < victim.marked_until:
        victim.marked_until = 0
        _apply(side, victim, ability.on_marked, tick)
    _apply(side, victim, ability.on_hit, tick)
    if button == ATTACK:
        hero.passive_hits = (hero.passive_hits + 1) % kit.passive_every
        if hero.passive_hits == 0:
            _apply(side, victim, kit.abilities[PASSIVE].on_hit, tick)

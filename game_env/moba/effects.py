"""What abilities do to their caster and to their victims."""

from game_env.compiled import Record, rule
from game_env.moba.movement import distance, steer, stop, within
from game_env.moba.state import (
    ATTACK,
    CRYSTAL,
    FIRST_MINION,
    HERO,
    PASSIVE,
    TICKS_PER_DECISION,
    TOWER,
)
from game_env.moba.tables import (
    DAMAGE,
    FRENZY,
    HASTE,
    HEAL,
    MARK,
    PULL,
    PUSH,
    REFRESH,
    SHIELD,
    SHIFT,
    SLOW,
    STUN,
    VEIL,
)

PROVOKE_TICKS = 30  # how long hurting a hero draws the tower's and the minions' fire
PULL_GAP = 1.0  # a pull stops this far from the caster
ESCORT_RADIUS = 8.0
UNESCORTED_SHARE = 0.2  # of a hero's damage to a structure that no allied minion is near


@rule
def strength(effect: Record, hero: Record) -> float:
    return effect.amount + effect.per_level * (hero.level - 1) + effect.per_power * hero.power


@rule
def total_damage(effects: Record, hero: Record, missing_health: float = 0.0) -> float:
    total = 0.0
    for index in range(effects.count):
        effect = effects.each[index]
        if effect.kind == DAMAGE:
            total += strength(effect, hero) + effect.per_missing_health * missing_health
    return total


@rule
def includes(effects: Record, kind: int) -> bool:
    return effects.kinds & (1 << kind) != 0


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
def help_caster(hero: Record, effects: Record, button: int, tick: int) -> None:
    for index in range(effects.count):
        effect = effects.each[index]
        if effect.kind == HEAL:
            hero.healing += strength(effect, hero)
        elif effect.kind == SHIELD:
            hero.shield, hero.shielded_until = strength(effect, hero), tick + effect.ticks
        elif effect.kind == HASTE:
            hero.haste, hero.hasted_until = min(strength(effect, hero), 1), tick + effect.ticks
        elif effect.kind == FRENZY:
            hero.frenzy, hero.frenzied_until = strength(effect, hero), tick + effect.ticks
        elif effect.kind == VEIL:
            hero.veiled_until = tick + effect.ticks
        elif effect.kind == REFRESH:
            hero.ready_at[button] = tick + TICKS_PER_DECISION  # or the same order would cast it
        elif effect.kind == SHIFT:
            hero.kit ^= 1


@rule
def _is_escorted(side: Record, structure: Record) -> bool:
    for index in range(FIRST_MINION, side.used):
        if side.units[index].alive and within(side.units[index], structure, ESCORT_RADIUS):
            return True
    return False


@rule
def _shove(victim: Record, body: Record, effect: Record, tick: int) -> None:
    """Carry a hero away from the caster's body, or towards it."""
    cells = effect.amount
    if effect.kind == PULL:
        cells = -min(cells, max(distance(victim, body) - PULL_GAP, 0))
    steer(victim, victim.x - body.x, victim.y - body.y, cells / effect.ticks)
    victim.pushed_until = tick + effect.ticks + 1  # it first moves at the next tick
    victim.stunned_until = max(victim.stunned_until, victim.pushed_until)


@rule
def _apply(side: Record, victim: Record, effects: Record, button: int, tick: int) -> None:
    if is_structure(victim.kind):
        damage = total_damage(effects, side.hero)
        victim.harm += damage if _is_escorted(side, victim) else damage * UNESCORTED_SHARE
        return
    help_caster(side.hero, effects, button, tick)
    victim.harm += total_damage(effects, side.hero, victim.max_health - victim.health)
    for index in range(effects.count):
        effect = effects.each[index]
        until = tick + effect.ticks
        if effect.kind == STUN:
            victim.stunned_until = max(victim.stunned_until, until)
            if victim.kind != HERO:
                stop(victim)
        elif effect.kind == SLOW:
            victim.slow, victim.slowed_until = min(strength(effect, side.hero), 1), until
        elif effect.kind == MARK:
            if tick >= victim.marked_until:
                victim.marked_at = tick
            victim.marked_until = until
        elif PUSH <= effect.kind <= PULL and victim.kind == HERO:  # minions keep to their lane
            _shove(victim, side.units[HERO], effect, tick)


@rule
def strike(side: Record, victim: Record, kit: Record, missile: Record, tick: int) -> None:
    """Land the ability of `side`'s hero on an enemy unit."""
    button, hero = missile.button, side.hero
    ability = kit.abilities[button]
    victim.struck_by_hero_at = tick
    if victim.kind == HERO:
        hero.provoked_until = tick + PROVOKE_TICKS
    # The mark must be older than the cast, or casting everything at once would be a combo.
    if ability.on_marked.count and victim.marked_at < missile.left_at <= tick < victim.marked_until:
        victim.marked_until = 0
        _apply(side, victim, ability.on_marked, button, tick)
    _apply(side, victim, ability.on_hit, button, tick)
    if button == ATTACK:
        hero.passive_hits = (hero.passive_hits + 1) % kit.passive_every
        if hero.passive_hits == 0:
            _apply(side, victim, kit.abilities[PASSIVE].on_hit, button, tick)

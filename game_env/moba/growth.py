"""Gold buys items and experience gives levels."""

from game_env.compiled import Record, rule
from game_env.moba.effects import total_damage
from game_env.moba.state import ATTACK, HERO, MAX_LEVEL


@rule
def experience_needed(hero: Record, rules: Record) -> float:
    return rules.first_level_experience + rules.level_experience_growth * (hero.level - 1)


@rule
def earn(side: Record, gold: float, experience: float) -> None:
    side.hero.gold += gold
    side.score.gold += gold
    if side.hero.level < MAX_LEVEL:
        side.hero.experience += experience
        side.score.experience += experience


@rule
def _enlarge(side: Record, health: float, mana: float) -> None:
    """Lengthen the bars, and keep how full they are."""
    hero, body = side.hero, side.units[HERO]
    health_share, mana_share = body.health / body.max_health, hero.mana / hero.max_mana
    body.max_health += health
    hero.max_mana += mana
    body.health, hero.mana = health_share * body.max_health, mana_share * hero.max_mana


@rule
def grow(side: Record, rules: Record) -> None:
    hero = side.hero
    kit = rules.kits[hero.kit]
    while hero.level < MAX_LEVEL and hero.experience >= experience_needed(hero, rules):
        hero.experience -= experience_needed(hero, rules)
        hero.level += 1
        _enlarge(side, kit.health_per_level, kit.mana_per_level)
    while hero.items < kit.item_count and hero.gold >= kit.items[hero.items].cost:
        item = kit.items[hero.items]
        hero.gold -= item.cost
        hero.items += 1
        hero.power += item.power
        hero.speed += item.speed
        _enlarge(side, item.health, 0.0)
    side.units[HERO].damage = total_damage(kit.abilities[ATTACK].on_hit, hero)

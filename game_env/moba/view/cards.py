"""A hero as a player reads about it. Replays keep cards, as they keep scenes."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from game_env.moba.schema import Ability, Effect, Hero

type Shape = Literal["locked", "shot", "area", "none"]

_WORDS = {
    "damage": "{amount:.0f} damage",
    "stun": "stuns for {seconds:g} s",
    "slow": "slows by {amount:.0%} for {seconds:g} s",
    "mark": "marks for {seconds:g} s",
    "push": "throws a hero back",
    "pull": "pulls a hero in",
    "shield": "a shield of {amount:.0f} for {seconds:g} s",
    "heal": "heals you by {amount:.0f}",
    "haste": "{amount:.0%} faster on foot for {seconds:g} s",
    "frenzy": "{amount:.0%} faster attacks for {seconds:g} s",
    "veil": "unseen for {seconds:g} s",
    "refresh": "ready again at once",
    "shift": "changes stance",
}


class AbilityCard(BaseModel):
    name: str
    text: str
    shape: Shape
    dashes: bool
    effects: list[str]
    level: int
    mana: float
    cooldown: float
    range: float
    radius: float


class ItemCard(BaseModel):
    name: str
    cost: float
    power: float
    health: float
    speed: float


class HeroCard(BaseModel):
    name: str
    title: str
    role: str
    health: float
    passive: str
    stances: tuple[list[AbilityCard], list[AbilityCard]]
    """Each from the attack to the summoner spell. They are equal for a hero with one stance."""
    items: list[ItemCard]


def card_of(hero: Hero) -> HeroCard:
    passive = hero.passive
    usual, shifted = (list(map(_ability, hero.abilities(each))) for each in (False, True))
    return HeroCard(
        **hero.model_dump(include={"name", "title", "role", "health"}),
        passive=f"{passive.name}, every {passive.every} attacks: {_listed(passive.on_hit)}.",
        stances=(usual, shifted),
        items=[ItemCard(**item.model_dump()) for item in hero.items],
    )


def _ability(ability: Ability) -> AbilityCard:
    shot, area = ability.projectile, ability.area
    shape: Shape = "locked" if ability.locks_on else "shot" if shot else "area" if area else "none"
    opening = {
        "locked": "Cannot miss",
        "shot": "A piercing shot" if shot and shot.pierces else "A shot that the first enemy stops",
        "area": "A leap" if ability.dash else "An area" if ability.range else "All around you",
        "none": "",
    }[shape]
    sentences = [
        "A dash" if ability.dash and not area else "",
        ability.on_hit and f"{opening}: {_listed(ability.on_hit)}",
        ability.on_marked and f"On a marked enemy, also {_listed(ability.on_marked)}",
        _listed(ability.on_cast),
    ]
    return AbilityCard(
        **ability.model_dump(include={"name", "level", "mana", "cooldown", "range"}),
        text=" ".join(f"{words[0].upper()}{words[1:]}." for words in sentences if words),
        shape=shape,
        dashes=bool(ability.dash),
        effects=[e.effect for e in (*ability.on_cast, *ability.on_hit)],
        radius=area.radius if area else shot.radius if shot else 0,
    )


def _listed(effects: Sequence[Effect]) -> str:
    """As they are at level 1, with no items."""
    return ", ".join(
        _WORDS[e.effect].format(amount=e.amount, seconds=e.seconds)
        + (f" and {e.per_missing_health:.0%} of its lost health" if e.per_missing_health else "")
        for e in effects
    )

"""What a hero file and a map file may say."""

from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, field_validator, model_validator

from game_env.moba.state import MAX_LEVEL
from moba_core.settings import Share
from moba_core.toml_file import Table

MAX_EFFECTS = 4
MAX_ITEMS = 6
MAX_WAVE = 6
MAX_HALF_WIDTH = 31  # positions are observed in quarter cells, as int8
MAX_HEIGHT = 30
LANE_ROWS = 4
MAX_SPEED = 28  # under a cell per tick, so nothing skips a wall

Role = Literal["mage", "marksman", "warrior-mage", "assassin", "warrior"]
ROLES: tuple[str, ...] = get_args(Role)
OnVictim = Literal["damage", "stun", "slow", "mark", "push", "pull"]
OnCaster = Literal["shield", "heal", "haste", "frenzy", "veil", "refresh", "shift"]
EffectName = Literal[OnVictim, OnCaster]
TargetName = Literal["self", "hero", "minion", "structure"]

Amount = Annotated[float, Field(ge=0, le=100_000)]
Positive = Annotated[float, Field(ge=0.1, le=100_000)]
Growth = Annotated[float, Field(ge=0, le=0.5)]
Speed = Annotated[float, Field(ge=0.1, le=MAX_SPEED)]


class Effect(Table):
    effect: EffectName
    amount: Amount = 0
    per_level: Amount = 0
    per_power: Amount = 0
    per_missing_health: Share = 0
    seconds: Amount = 0

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if self.effect not in ("damage", "heal", "refresh", "shift") and not self.seconds:
            raise ValueError(f"a {self.effect} needs seconds")
        if self.effect not in ("stun", "mark", "veil", "refresh", "shift") and not (
            self.amount or self.per_level or self.per_power or self.per_missing_health
        ):
            raise ValueError(f"a {self.effect} needs an amount")
        if self.per_missing_health and self.effect != "damage":
            raise ValueError("per_missing_health is only for damage")
        if self.effect in ("push", "pull") and self.amount > MAX_SPEED * self.seconds:
            raise ValueError(f"a {self.effect} can move at most {MAX_SPEED} cells a second")
        if self.effect in ("slow", "haste") and self.amount > 1:
            raise ValueError(f"a {self.effect}'s amount is a share of speed, at most 1")
        return self


def _without_shift(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    if any(e.effect == "shift" for e in effects):
        raise ValueError("a shift belongs in on_cast")
    return effects


Effects = Annotated[tuple[Effect, ...], Field(max_length=MAX_EFFECTS)]
HitEffects = Annotated[Effects, AfterValidator(_without_shift)]


class Projectile(Table):
    speed: Speed
    radius: Amount = 0
    homing: bool = False
    pierces: bool = False


class Area(Table):
    radius: Positive
    delay: Amount = 0


class Dash(Table):
    speed: Speed


class Ability(Table):
    """Without a projectile or an area, `on_hit` lands on the target at once."""

    name: str
    cooldown: Positive
    level: int = Field(1, ge=1, le=MAX_LEVEL)
    mana: Amount = 0
    windup: Amount = 0
    range: Amount = 0
    targets: tuple[TargetName, ...] = Field(("self", "hero", "minion"), min_length=1)
    projectile: Projectile | None = None
    area: Area | None = None
    dash: Dash | None = None
    on_cast: Effects = ()
    on_hit: HitEffects = ()
    on_marked: HitEffects = ()
    """Also applied if the victim was marked before the release. It uses the mark up."""

    @property
    def locks_on(self) -> bool:
        """Whether it hits its target without fail, rather than whatever is where it is aimed."""
        if self.projectile:
            return self.projectile.homing
        return not self.area and bool(self.on_hit or self.on_marked)

    @model_validator(mode="after")
    def _can_be_delivered(self) -> Self:
        if self.projectile and self.area:
            raise ValueError("choose a projectile or an area, not both")
        if self.locks_on and "self" in self.targets:
            raise ValueError("an ability that locks on to its target cannot target self")
        if any(e.effect not in get_args(OnCaster) for e in self.on_cast):
            raise ValueError(f"on_cast acts on the caster: only {', '.join(get_args(OnCaster))}")
        if self.projectile and not self.range:
            raise ValueError("a projectile needs a range")
        return self


class Passive(Table):
    name: str
    every: int = Field(ge=1, le=100)
    on_hit: HitEffects


class Item(Table):
    name: str
    cost: Positive
    power: Amount = 0
    health: Amount = 0
    speed: Share = 0


class Stance(Table):
    """What a `shift` changes to, and back from. A button's cooldown is shared by both stances."""

    attack: Ability
    skills: tuple[Ability, Ability, Ability]


class Hero(Table):
    name: str = Field(pattern=r"^\w[\w -]*$", max_length=32)
    title: str = Field(max_length=80)
    role: Role
    health: Positive
    health_per_level: Amount
    mana: Positive
    mana_per_level: Amount
    health_regeneration: Share
    mana_regeneration: Share
    speed: float = Field(gt=0, le=8)
    attack: Ability
    passive: Passive
    skills: tuple[Ability, Ability, Ability]
    stance: Stance | None = None
    summoner: Ability
    items: tuple[Item, ...] = Field(max_length=MAX_ITEMS)

    def abilities(self, shifted: bool = False) -> tuple[Ability, ...]:
        """In the order of their buttons."""
        stance = self.stance if shifted and self.stance else self
        return (stance.attack, *stance.skills, self.summoner)

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        for shifted in (False, True):
            abilities = self.abilities(shifted)
            shifts = any(e.effect == "shift" for ability in abilities for e in ability.on_cast)
            if shifts != bool(self.stance):
                raise ValueError("stance: a hero needs both a stance and a shift in each, or none")
            if not abilities[0].locks_on:
                key = "stance.attack" if shifted else "attack"
                raise ValueError(f"{key}: must lock on: give it on_hit, and no area or aimed shot")
        return self


class Structure(Table):
    health: Positive
    damage: Amount
    period: Positive
    reach: Positive
    gold: Amount = 0
    experience: Amount = 0


class Minion(Structure):
    speed: Speed


class Waves(Table):
    period: float = Field(ge=1, le=600)
    minions: tuple[Literal["melee", "ranged", "siege"], ...] = Field(max_length=MAX_WAVE)
    siege_every: int = Field(ge=1, le=100)
    health_growth: Growth
    damage_growth: Growth
    structure_damage_growth: Growth
    lead_bonus: Amount


class Fountain(Table):
    radius: Positive
    restores: Share
    damage: Amount


class Pickup(Table):
    period: Positive
    restores: Share


class Economy(Table):
    gold_per_second: Amount
    kill_gold: Amount
    kill_experience: Amount
    first_level_experience: Positive
    level_experience_growth: Amount
    respawn: Positive
    respawn_per_minute: Amount
    recall: Positive
    recall_below: Share


class Map(Table):
    terrain: str
    time_limit: Positive
    waves: Waves
    melee: Minion
    ranged: Minion
    siege: Minion
    tower: Structure
    crystal: Structure
    fountain: Fountain
    pickup: Pickup
    economy: Economy

    @field_validator("terrain")
    @classmethod
    def _is_playable(cls, terrain: str) -> str:
        rows = terrain.split()
        if unknown := set("".join(rows)) - set(".#~TCF+"):
            raise ValueError(f"unknown cell {min(unknown)!r}")
        if missing := set("TCF+") - set(terrain):
            raise ValueError(f"has no {min(missing)!r}")
        if len({len(row) for row in rows}) > 1:
            raise ValueError("rows differ in length")
        if len(rows) % 2 or not LANE_ROWS < len(rows) <= MAX_HEIGHT:
            raise ValueError(f"needs an even number of rows, from {LANE_ROWS + 2} to {MAX_HEIGHT}")
        if len(rows[0]) > MAX_HALF_WIDTH:
            raise ValueError(f"rows are longer than {MAX_HALF_WIDTH} cells")
        first = (len(rows) - LANE_ROWS) // 2
        if set("".join(rows[first : first + LANE_ROWS])) & set("#TC"):
            raise ValueError(f"the {LANE_ROWS} middle rows are the lane, and must stay open")
        if any("+" in row[:-1] for row in rows):
            raise ValueError("the pickup must touch the centre line, in the last column")
        return terrain

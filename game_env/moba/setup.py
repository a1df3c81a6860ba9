"""Who plays and where: heroes and maps by name or from files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from game_env.moba.schema import ROLES, Hero, Map
from game_env.moba.tables import MAX_HEROES
from moba_core.errors import UserError
from moba_core.settings import is_hero_file
from moba_core.toml_file import Table, read_toml, validate

DATA = Path(__file__).parent / "data"
LANE = DATA / "lane.toml"

type Names = str | Path | Sequence[str | Path]


class Setup(Table):
    """Any of `heroes` meets any of `enemies`. It is plain data, so models and replays carry it."""

    heroes: tuple[Hero, ...] = Field(min_length=1)
    enemies: tuple[Hero, ...] = Field(min_length=1)
    map: Map

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(self.roster) > MAX_HEROES:
            raise ValueError(f"more than {MAX_HEROES} different heroes")
        return self

    @property
    def roster(self) -> list[Hero]:
        return list(dict.fromkeys([*self.heroes, *self.enemies]))

    @property
    def match_ups(self) -> np.ndarray:
        """Every pairing, as indices into the roster: [match-up, 2]."""
        number = self.roster.index
        return np.array([(number(a), number(b)) for a in self.heroes for b in self.enemies])

    @classmethod
    def of(cls, heroes: Sequence[Hero], enemies: Sequence[Hero], lane: Map) -> Self:
        return validate(cls, {"heroes": heroes, "enemies": enemies, "map": lane}, "heroes")

    def to_json(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    @classmethod
    def from_json(cls, text: str, source: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError:
            raise UserError(f"{source}: its heroes or its map are damaged") from None


def load_setup(hero: Names = "mage", enemy_hero: Names = "", map: str | Path = "") -> Setup:
    """From `game.hero`, `game.enemy_hero` and `game.map`. A hero named twice plays twice."""
    heroes = _as_named(hero, ())
    enemies = _as_named(enemy_hero, heroes) if enemy_hero else heroes
    return Setup.of(heroes, enemies, load_map(map))


def load_heroes(names: Names, known: Sequence[Hero] = ()) -> list[Hero]:
    """A name, a `.toml` file or `all`, or several. `known` heroes go before bundled ones."""
    return list(dict.fromkeys(_as_named(names, known)))


def _as_named(names: Names, known: Sequence[Hero]) -> list[Hero]:
    heroes = []
    for name in map(str, [names] if isinstance(names, str | Path) else names):
        heroes += [
            load_hero(n, known) for n in (ROLES if name.strip().lower() == "all" else [name])
        ]
    return heroes


def load_hero(name: str | Path, known: Sequence[Hero] = ()) -> Hero:
    """A hero by its name, or from a `.toml` file."""
    path = Path(name).expanduser()
    if not is_hero_file(str(name)):
        by_name = {hero.name.lower(): hero for hero in reversed(known)}
        wanted = str(name).strip().lower()
        if wanted in by_name:
            return by_name[wanted]
        if wanted not in ROLES:  # each bundled hero is named after its role
            choices = ", ".join(dict.fromkeys([*ROLES, *by_name]))
            raise UserError(f"unknown hero {name!r}; choose from {choices}, all, or a .toml file")
        path = DATA / "heroes" / f"{wanted}.toml"
    return validate(Hero, read_toml(path), str(path))


def load_map(path: str | Path = "") -> Map:
    """A map from a `.toml` file, or the bundled lane."""
    path = Path(path or LANE).expanduser()
    return validate(Map, read_toml(path), str(path))

"""What a command offers the page. The page chooses by number, so it can name no file."""

import logging
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from game_env.moba.bots.bot import SCRIPTED
from game_env.moba.schema import Hero
from game_env.moba.setup import Setup, load_heroes
from game_env.moba.view.cards import card_of
from moba_app.arena.entrants import Entrant, choose_heroes, choose_map, find_entrant
from moba_app.web.table import Table
from moba_core.errors import UserError
from moba_core.players import TRAINED, is_league
from moba_core.run_folder import RunFolder

RUNS = Path("runs")
MAX_RUNS = 12


class Lobby:
    """With a `blue` player it is a match to watch, and nobody but `red` is offered against it."""

    def __init__(
        self,
        red: str | Path,
        blue: str | Path | None = None,
        hero: str | Path | None = None,
        enemy_hero: str | Path | None = None,
        map: str | Path | None = None,
        apm: int | None = None,
    ) -> None:
        first = find_entrant(red)
        self._blue = None if blue is None else find_entrant(blue).capped(apm)
        pair = [self._blue, first] if self._blue else [first]
        lane = choose_map(pair, map)
        self._map = lane if map or self._blue else None  # otherwise each opponent's own
        # A person meets a model as a bot would: with a hero that it was trained against.
        own = choose_heroes(self._blue or find_entrant("random"), pair, hero)
        other = choose_heroes(first, pair, enemy_hero)
        offered = {Path(e.name): e for e in ([] if self._blue else _usual_opponents())}
        offered.setdefault(Path(first.name), first)
        self._opponents = [entrant.capped(apm) for entrant in offered.values()]
        carried = [hero for e in self._opponents if e.setup for hero in e.setup.roster]
        self._heroes = list(dict.fromkeys([*load_heroes("all"), *own, *other, *carried]))
        self._chosen = {
            "hero": self._heroes.index(own[0]),
            "enemy_hero": self._heroes.index(other[0]),
            "opponent": list(offered).index(Path(first.name)),
        }

    def offer(self) -> dict[str, Any]:
        def numbers(heroes: Sequence[Hero]) -> list[int]:
            return [self._heroes.index(hero) for hero in dict.fromkeys(heroes)]

        return {
            "heroes": [card_of(hero).model_dump() for hero in self._heroes],
            "opponents": [
                {"name": e.name, "trained_as": e.setup and numbers(e.setup.heroes)}
                for e in self._opponents
            ],
            "chosen": self._chosen,
            "watching": self._blue and [self._blue.name, self._opponents[0].name],
        }

    def open_table(self, hero: int, enemy_hero: int, opponent: int) -> Table:
        if max(hero, enemy_hero) >= len(self._heroes) or opponent >= len(self._opponents):
            raise UserError("no such hero or opponent; reload the page")
        red = self._opponents[opponent]
        lane = self._map or choose_map([red], None)
        setup = Setup.of([self._heroes[hero]], [self._heroes[enemy_hero]], lane)
        return Table(self._blue, red, setup, secrets.randbits(63))

    def warm_up(self) -> None:
        """Compile all that a game may need, so that none stalls."""
        table = self.open_table(**self._chosen)
        table.step()
        bot = find_entrant("bot:hard")
        table = Table(None, bot, table.games.setup, 0)
        table.step()
        table.aims(None)


def _usual_opponents() -> Iterator[Entrant]:
    """The shipped players, and the newest runs in the working folder."""
    yield from map(find_entrant, [*TRAINED, *(name for name in SCRIPTED if name != "random")])
    runs = [path for path in RUNS.glob("*") if RunFolder(path).models() or is_league(path)]
    for path in sorted(sorted(runs, key=lambda path: path.stat().st_mtime)[-MAX_RUNS:]):
        try:
            yield find_entrant(path)
        except UserError as error:
            logging.warning("not offered: %s", error)

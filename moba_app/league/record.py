"""What a league's folder remembers, in `league.json`."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from pydantic import BaseModel

from moba_app.arena.ladder import YARDSTICKS
from moba_core.errors import UserError
from moba_core.files import write_atomically
from moba_core.run_folder import LEAGUE_FILE
from moba_core.versioned import read_versioned

FORMAT_VERSION = 1
SEED = "seed"


class Member(BaseModel):
    """One that learns, as of its last whole turn."""

    samples: int = 0
    life: int = 1
    """Each life is a run. An exploiter begins another when it is frozen."""
    life_samples: int = 0
    born_from: str = ""
    """The player that this life started from, if not the seed."""
    scores: dict[str, float] = {}
    """Its row of the decayed payoff table."""


class Frozen(BaseModel):
    member: str
    samples: int
    """Of the whole league, by then."""


class Record(BaseModel):
    format_version: int = FORMAT_VERSION
    members: dict[str, Member] = {}
    players: dict[str, Frozen] = {}
    """Oldest first. None is ever dropped."""
    results: dict[str, dict[str, tuple[int, int, int]]] = {}
    """Each bot's and player's wins, draws and losses against each earlier one."""

    @property
    def samples(self) -> int:
        return sum(member.samples for member in self.members.values())

    def unplayed(self) -> Iterator[tuple[str, str]]:
        names = [*YARDSTICKS, *self.players]
        for place, name in enumerate(names):
            played = self.results.get(name, {})
            yield from ((name, rival) for rival in names[:place] if rival not in played)

    def rated(self) -> list[str]:
        """The players that have all met each other, and the bots."""
        waiting = {name for name, _ in self.unplayed()}
        return list(takewhile(lambda name: name not in waiting, self.players))

    def save(self, folder: Path) -> None:
        write_atomically(folder / LEAGUE_FILE, self.model_dump_json().encode())


def load_record(folder: Path) -> Record:
    if not (path := folder / LEAGUE_FILE).is_file():
        raise UserError(f"{folder}: not a league's folder (it has no {LEAGUE_FILE})")
    return read_versioned(Record, path.read_bytes(), folder, f"{path} is damaged")

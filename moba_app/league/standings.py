"""A league's players, compared."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import binom

from moba_app.arena.ladder import YARDSTICKS, Ladder, ladder_of
from moba_app.league.nash import cycles, nash_mixture, weakest_link
from moba_app.league.record import Member, Record, load_record
from moba_core.errors import UserError

CYCLE_LEVEL = 0.01
MAX_CYCLES = 10


@dataclass(frozen=True)
class Standing:
    name: str
    member: str
    samples: int
    """Of the whole league, when it was frozen."""
    elo: float
    interval: tuple[float, float]
    nash: float


@dataclass(frozen=True)
class Standings:
    samples: int
    players: list[Standing]
    """Oldest first."""
    scores: list[list[float]]
    """Each player's (row) share of the points against each other one, in that order."""
    cycles: list[list[str]]
    """Each beats the next, and the last the first. The clearest come first."""
    members: dict[str, dict]
    """Those that learn: their samples, and their decayed scores in training."""
    ladder: Ladder
    """The same games, with the bots'."""


def read_standings(league: str | Path) -> Standings:
    """During or after training. It plays no game."""
    record = load_record(Path(league).expanduser())
    if not (names := record.rated()):
        raise UserError(f"{league}: no player has been frozen and rated yet")
    wins, games = _wins(record, [*names, *YARDSTICKS])
    ladder = ladder_of([*names, *YARDSTICKS], wins, games, 0, {})
    ratings, own = (
        {rating.name: rating for rating in ladder.players},
        wins[: len(names), : len(names)],
    )
    scores = _scores(own, games)
    beats = binom.sf(own - 1, own + own.T, 0.5) < CYCLE_LEVEL
    found = sorted(cycles(beats), key=lambda cycle: -weakest_link(scores, cycle))
    players = [
        Standing(name, frozen.member, frozen.samples, ratings[name].elo, ratings[name].interval, x)
        for (name, frozen), x in zip(
            record.players.items(), nash_mixture(scores).tolist(), strict=False
        )
    ]
    return Standings(
        samples=record.samples,
        players=players,
        scores=scores.tolist(),
        cycles=[[names[player] for player in cycle] for cycle in found[:MAX_CYCLES]],
        members={name: _shown(member) for name, member in record.members.items()},
        ladder=ladder,
    )


def mixture_of(record: Record) -> dict[str, float]:
    """The Nash mixture of the rated players."""
    names = record.rated()
    chances = nash_mixture(_scores(*_wins(record, names))).tolist()
    return {name: chance for name, chance in zip(names, chances, strict=True) if chance}


def _shown(member: Member) -> dict:
    return member.model_dump(include={"samples", "life", "scores"})


def _wins(record: Record, names: list[str]) -> tuple[np.ndarray, int]:
    """[winner, loser], and the games between each two."""
    wins, games = np.zeros((len(names), len(names)), int), 0
    for a, name in enumerate(names):
        for rival, (won, drawn, lost) in record.results.get(name, {}).items():
            games = won + drawn + lost
            if rival in names:
                wins[a, names.index(rival)], wins[names.index(rival), a] = won, lost
    return wins, games


def _scores(wins: np.ndarray, games: int) -> np.ndarray:
    return 0.5 + (wins - wins.T) / (2 * games)

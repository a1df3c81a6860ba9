"""A round robin, and the ratings that it gives."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, cpu_count, delayed

from game_env.moba.setup import Names, Setup
from moba_app.arena.elo import fit_elo
from moba_app.arena.entrants import choose_heroes, choose_map, find_entrant
from moba_app.arena.match import check_match, play_match
from moba_app.arena.score import Z_95, Score
from moba_core.errors import UserError
from moba_core.players import is_league
from moba_core.run_folder import RunFolder

ANCHOR, ANCHOR_ELO = "bot:normal", 1000
YARDSTICKS = ("bot:easy", "bot:normal", "bot:hard")  # beside a run's snapshots
MAX_PLAYERS = 64


@dataclass(frozen=True)
class Rating:
    name: str
    elo: float
    interval: tuple[float, float]
    worst_win_rate: float
    worst_opponent: str
    samples: int | None
    """Of a run's snapshot."""


@dataclass(frozen=True)
class Ladder:
    players: list[Rating]
    """Strongest first."""
    win_rates: list[list[float | None]]
    """Of each player (row) against each other one, in that order."""
    draw_rates: list[list[float | None]]
    games: int
    """Between each two."""
    seed: int


def rate(
    players: Sequence[str | Path],
    games: int = 100,
    seed: int = 0,
    on_progress: Callable[[float], object] = lambda _: None,
    *,
    hero: Names | None = None,
    map: str | Path | None = None,
    snapshots: int = 10,
) -> Ladder:
    """Play every two players against each other, on all cores. `bot:normal` always takes part.

    A lone run folder stands for up to `snapshots` of its models, and the three bots.
    """
    check_match(games, seed)
    samples = _snapshots(run, snapshots) if (run := lone_run(players)) else {}
    listed = [*samples, *YARDSTICKS] if run else [*players, ANCHOR]
    if len(listed) > MAX_PLAYERS:
        raise UserError(f"a ladder takes at most {MAX_PLAYERS} players, {ANCHOR} included")
    entrants = {entrant.name: (entrant, name) for name in listed if (entrant := find_entrant(name))}
    if len(entrants) < 2:
        raise UserError(f"name a player other than {ANCHOR}")
    field, sources = zip(*entrants.values(), strict=True)
    heroes, lane = [choose_heroes(e, field, hero) for e in field], choose_map(field, map)

    pairs = list(itertools.combinations(range(len(field)), 2))
    seeds = np.random.default_rng(seed).integers(2**63, size=len(pairs)).tolist()
    jobs = [
        delayed(_match)(sources[a], sources[b], Setup.of(heroes[a], heroes[b], lane), games, s)
        for (a, b), s in zip(pairs, seeds, strict=True)
    ]
    wins = np.zeros((len(field), len(field)))
    scores = Parallel(min(cpu_count(), len(jobs) // 3 + 1), return_as="generator")(jobs)
    for done, ((a, b), score) in enumerate(zip(pairs, scores, strict=True), 1):
        wins[a, b], wins[b, a] = score.wins, score.losses
        on_progress(done / len(pairs))
    return ladder_of(list(entrants), wins, games, seed, samples)


def lone_run(players: Sequence[str | Path]) -> RunFolder | None:
    if len(players) == 1 and str(players[0]) and (path := Path(players[0]).expanduser()).is_dir():
        return None if is_league(path) else RunFolder(path)
    return None


def _snapshots(run: RunFolder, most: int) -> dict[str, int]:
    """Evenly spaced models, ending with the newest, and their samples."""
    if most < 1:
        raise UserError("give at least one snapshot")
    run.newest_model()
    models = run.models()
    places = np.linspace(len(models) - 1, 0, min(most, len(models))).round().astype(int)
    return {str(models[place]): int(models[place].stem) for place in places[::-1]}


def _match(a: str | Path, b: str | Path, setup: Setup, games: int, seed: int) -> Score:
    return play_match((find_entrant(a), find_entrant(b)), setup, games, seed)


def ladder_of(
    names: list[str], wins: np.ndarray, games: int, seed: int, samples: dict[str, int]
) -> Ladder:
    """From `wins` [winner, loser] in `games` between each two."""
    itself = np.eye(len(names), dtype=bool)
    draws = (games - wins - wins.T) * ~itself
    elo, errors = fit_elo(wins + draws / 2, names.index(ANCHOR))
    elo += ANCHOR_ELO
    order = np.argsort(-elo, kind="stable")
    # Of equally bad opponents, the strongest.
    worst = order[np.where(itself, np.inf, wins)[:, order].argmin(axis=1)]

    def rates(counts: np.ndarray) -> list[list[float | None]]:
        return [[None if a == b else counts[a, b].item() / games for b in order] for a in order]

    ratings = [
        Rating(
            name=names[a],
            elo=elo[a].item(),
            interval=(float(elo[a] - Z_95 * errors[a]), float(elo[a] + Z_95 * errors[a])),
            worst_win_rate=wins[a, worst[a]].item() / games,
            worst_opponent=names[worst[a]],
            samples=samples.get(names[a]),
        )
        for a in order
    ]
    return Ladder(ratings, rates(wins), rates(draws), games, seed)

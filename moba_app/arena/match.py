"""Scoring one player against another."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from statistics import NormalDist

import numpy as np

from game_env.moba.game import MobaGames
from game_env.moba.schema import load_hero
from moba_app.arena.entrants import Entrant, find_entrant
from moba_core.config import GameConfig
from moba_core.errors import UserError
from moba_core.rollout import opaque

MAX_GAMES = 1_000_000
GAMES_AT_ONCE = 512


@dataclass(frozen=True)
class Score:
    """Wins, draws and losses are the first player's."""

    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float
    interval: tuple[float, float]
    blue_wins: int
    red_wins: int


def evaluate(
    a: str | Path,
    b: str | Path,
    games: int = 200,
    seed: int = 0,
    on_finished: Callable[[int], object] = lambda _: None,
) -> Score:
    """Play pairs of side-swapped games from standard starts.

    A pair shares its game seed, and the players draw their own randomness anew in each game.
    `on_finished` is told how many more games have ended.
    """
    if games % 2 or not 0 < games <= MAX_GAMES:
        raise UserError(f"games are played in pairs: give an even number from 2 to {MAX_GAMES:,}")
    if seed < 0:
        raise UserError("the seed must not be negative")
    entrants = (find_entrant(a), find_entrant(b))
    rng = np.random.default_rng(seed)
    sizes = [min(GAMES_AT_ONCE, games - done) for done in range(0, games, GAMES_AT_ONCE)]
    # [pair, 2]: the first player's outcome as blue, then as red
    outcomes = np.concatenate(
        [_play_pairs(entrants, size // 2, rng, on_finished) for size in sizes]
    )
    blue = outcomes * (1, -1)
    return Score(
        games=games,
        wins=int((outcomes > 0).sum()),
        draws=int((outcomes == 0).sum()),
        losses=int((outcomes < 0).sum()),
        win_rate=float((outcomes > 0).mean()),
        interval=paired_interval(outcomes > 0),
        blue_wins=int((blue > 0).sum()),
        red_wins=int((blue < 0).sum()),
    )


def paired_interval(won: np.ndarray) -> tuple[float, float]:
    """A 95% Wilson interval for the win rate, from bool [pair, 2].

    The number of trials is what the spread between pairs supports: from one per pair, when a
    pair's games always agree, to two. With no spread to go by it is one per pair.
    """
    pairs, rate = len(won), float(won.mean())
    spread = float(won.mean(axis=1).var())
    trials = pairs * (min(rate * (1 - rate) / spread, 2) if spread else 1)
    z = NormalDist().inv_cdf(0.975)
    centre = (rate + z * z / (2 * trials)) / (1 + z * z / trials)
    half = z * sqrt(rate * (1 - rate) / trials + (z / (2 * trials)) ** 2) / (1 + z * z / trials)
    return max(min(centre - half, rate), 0.0), min(max(centre + half, rate), 1.0)


def _play_pairs(
    entrants: tuple[Entrant, Entrant],
    pairs: int,
    rng: np.random.Generator,
    on_finished: Callable[[int], object],
) -> np.ndarray:
    count = 2 * pairs
    hero = load_hero(entrants[0].hero or entrants[1].hero or GameConfig().hero)
    first_seat = np.arange(count) % 2
    seats = (first_seat, 1 - first_seat)
    delays = np.array([entrant.delay for entrant in entrants])[np.stack(seats, axis=1)]
    games = MobaGames(count, [hero, hero], delays=delays)
    games.reset(np.arange(count), rng.integers(2**63, size=pairs).repeat(2))
    players = [entrant.seat(hero, rng.integers(2**63, size=count)) for entrant in entrants]
    actions = np.zeros((count, 2, len(games.spec.heads)), np.int16)
    while len(playing := np.flatnonzero(~games.finished)):
        for player, seat in zip(players, seats, strict=True):
            frames = opaque(games.frames)[playing, seat[playing]].view(games.frames.dtype)
            actions[playing, seat[playing]] = player.act(frames, playing)
        games.step(actions)
        if ended := int(games.finished[playing].sum()):
            on_finished(ended)
    return games.outcomes[np.arange(count), first_seat].reshape(pairs, 2)

"""What finished games say about their two players."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

from game_env.moba.game import MobaGames
from game_env.moba.state import AIM, SCORE, TICKS_PER_SECOND

Z_95 = NormalDist().inv_cdf(0.975)
RESULT = np.dtype(
    [("outcome", "i1"), ("side", "i1"), ("ticks", "i4"), ("score", SCORE), ("aim", AIM)]
)


@dataclass(frozen=True)
class Play:
    """One player's means per game."""

    kills: float
    deaths: float
    last_hits: float
    gold: float
    skill_accuracy: float | None
    """The share of its aimed shots and areas that hit an enemy. None if it cast none."""
    hero_accuracy: float | None
    """The share of them that hit the enemy hero."""


@dataclass(frozen=True)
class Score(Play):
    """All but `enemy` is the first player's."""

    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float
    interval: tuple[float, float]
    blue_wins: int
    red_wins: int
    game_seconds: float
    heroes: tuple[list[str], list[str]]
    enemy: Play


def results_of(games: MobaGames) -> np.ndarray:
    """RESULT [game, side]."""
    results = np.zeros(games.outcomes.shape, RESULT)
    results["outcome"], results["side"] = games.outcomes, (0, 1)
    results["ticks"] = games.state["tick"][:, None]
    for name in ("score", "aim"):
        results[name] = games.state["sides"][name]
    return results


def summarise(results: np.ndarray, heroes: tuple[list[str], list[str]]) -> Score:
    """From RESULT [game, player], in which each pair's games are neighbours."""
    outcomes = results["outcome"][:, 0]
    winning_sides = results["side"][results["outcome"] > 0]
    return Score(
        **vars(_play(results[:, 0])),
        games=len(results),
        wins=int((outcomes > 0).sum()),
        draws=int((outcomes == 0).sum()),
        losses=int((outcomes < 0).sum()),
        win_rate=float((outcomes > 0).mean()),
        interval=paired_interval(outcomes.reshape(-1, 2) > 0),
        blue_wins=int((winning_sides == 0).sum()),
        red_wins=int((winning_sides == 1).sum()),
        game_seconds=float(results["ticks"].mean() / TICKS_PER_SECOND),
        heroes=heroes,
        enemy=_play(results[:, 1]),
    )


def _play(results: np.ndarray) -> Play:
    score, aim = results["score"], results["aim"]
    shots = int(aim["shots"].sum())
    return Play(
        kills=float(score["kill"].mean()),
        deaths=float(score["death"].mean()),
        last_hits=float(score["last_hit"].mean()),
        gold=float(score["gold"].mean()),
        skill_accuracy=int(aim["hits"].sum()) / shots if shots else None,
        hero_accuracy=int(aim["hero_hits"].sum()) / shots if shots else None,
    )


def paired_interval(won: np.ndarray) -> tuple[float, float]:
    """A 95% Wilson interval for the win rate, from bool [pair, 2].

    The number of trials is what the spread between pairs supports: from one per pair, when a
    pair's games always agree, to two. With no spread to go by it is one per pair.
    """
    pairs, rate = len(won), float(won.mean())
    spread = float(won.mean(axis=1).var())
    trials = pairs * (min(rate * (1 - rate) / spread, 2) if spread else 1)
    z = Z_95
    centre = (rate + z * z / (2 * trials)) / (1 + z * z / trials)
    half = z * sqrt(rate * (1 - rate) / trials + (z / (2 * trials)) ** 2) / (1 + z * z / trials)
    return max(min(centre - half, rate), 0.0), min(max(centre + half, rate), 1.0)

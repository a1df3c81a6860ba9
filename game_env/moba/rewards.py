"""What each side is paid for a decision: the weighted terms, or the user's own function."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game_env.compiled import Record, kernel, rule
from game_env.moba.rules import is_over
from game_env.moba.state import CRYSTAL
from moba_core.errors import UserError


class Step(NamedTuple):
    """One decision of many games. Every array is [game, side]."""

    gains: np.ndarray
    """What the side gained in each term, unweighted: `gains["last_hit"]`."""
    rewards: np.ndarray
    """The built-in reward."""
    frames: np.ndarray
    """What the side sees now, by name: `frames["state"]["gold_lead"]`."""
    outcomes: np.ndarray
    """1 or -1 if the game has just been won or lost, else 0."""


type RewardFunction = Callable[[Step], ArrayLike]


def custom_rewards(function: RewardFunction, step: Step) -> np.ndarray:
    rewards = np.asarray(function(step))
    if rewards.shape != step.rewards.shape or rewards.dtype.kind not in "biuf":
        raise UserError(
            f"the reward function must return numbers of shape [game, side] = "
            f"{step.rewards.shape}, not {rewards.dtype} of shape {rewards.shape}"
        )
    return rewards


@rule
def _collect(side: Record, weights: Record) -> float:
    """What a side's weighted score has gained since the last call."""
    score = side.score
    total = (
        weights.health * score.health
        + weights.tower_health * score.tower_health
        + weights.gold * score.gold
        + weights.mana * score.mana
        + weights.death * score.death
        + weights.kill * score.kill
        + weights.experience * score.experience
        + weights.last_hit * score.last_hit
        + weights.win * score.win
    )
    gain, side.paid = total - side.paid, total
    return gain


@kernel
def pay(
    state: np.ndarray,
    rules: np.ndarray,
    games: np.ndarray,
    weights: np.ndarray,
    rewards: np.ndarray,
    finished: np.ndarray,
    outcomes: np.ndarray,
) -> None:
    for g in games:
        blue, red = state[g].sides[0], state[g].sides[1]
        lead = _collect(blue, weights[0]) - _collect(red, weights[0])
        rewards[g, 0], rewards[g, 1] = lead, -lead
        finished[g] = is_over(state[g], rules[0])
        outcome = int(blue.units[CRYSTAL].alive) - int(red.units[CRYSTAL].alive)
        outcomes[g, 0], outcomes[g, 1] = outcome, -outcome

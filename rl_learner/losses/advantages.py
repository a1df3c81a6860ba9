"""Advantages over rollouts made of sequences. All are [time, sequence], and zero in the padding.

`rewards` is [time, sequence] and `values` [time + 1, sequence], where `values[length]` is that of
the next observation. `length` and `ending` are [sequence]. A sequence that CONTINUES takes in the
one after it, so credit flows through a whole rollout.
"""

import numpy as np
from numpy.typing import ArrayLike

from moba_core.rollout import Ending


def generalised_advantage(
    rewards: np.ndarray,
    values: np.ndarray,
    length: np.ndarray,
    ending: np.ndarray,
    discount: float,
    gae_lambda: float,
) -> np.ndarray:
    """GAE (Schulman et al., 2016)."""
    errors = _errors(rewards, values, length, ending, discount)
    return _sum_back(errors, discount * gae_lambda, ending)


def vtrace(
    rewards: np.ndarray,
    values: np.ndarray,
    length: np.ndarray,
    ending: np.ndarray,
    discount: float,
    gae_lambda: float,
    ratios: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """V-trace (Espeholt et al., 2018): the value's target minus the value, and the advantage.

    `ratios` [time, sequence] are the whole action's, and are cut at 1. The advantage is not yet
    weighted by its own step's. With every ratio 1, both are GAE.
    """
    errors, cut = _errors(rewards, values, length, ending, discount), ratios.clip(max=1)
    corrections = _sum_back(cut * errors, discount * gae_lambda * cut, ending)
    return corrections, errors + discount * gae_lambda * _next(corrections, ending)


def upgoing_advantage(
    rewards: np.ndarray, values: np.ndarray, length: np.ndarray, ending: np.ndarray, discount: float
) -> np.ndarray:
    """UPGO, AlphaStar's self-imitation (Vinyals et al., 2019).

    The return follows the rollout for as long as each next step did better than expected.
    """
    errors = _errors(rewards, values, length, ending, discount)
    return _sum_back(errors, discount * (_next(errors, ending) >= 0), ending)


def _errors(
    rewards: np.ndarray, values: np.ndarray, length: np.ndarray, ending: np.ndarray, discount: float
) -> np.ndarray:
    time = np.arange(len(rewards))[:, None]
    last_of_game = (time + 1 == length) & (ending == Ending.TERMINATED)
    next_values = np.where(last_of_game, 0, values[1:])
    errors = np.where(time < length, rewards + discount * next_values - values[:-1], 0)
    return errors.astype(np.float32)


def _next(x: np.ndarray, ending: np.ndarray) -> np.ndarray:
    """The following step's, or zero where the rollout ends."""
    return np.vstack([x[1:], np.where(ending == Ending.CONTINUES, np.roll(x[0], -1), 0)])


def _sum_back(errors: np.ndarray, decay: ArrayLike, ending: np.ndarray) -> np.ndarray:
    """sum[t] = errors[t] + decay[t] * sum[t + 1]."""
    decays, sums = np.broadcast_to(decay, errors.shape), errors.copy()
    near = decays.astype(sums.dtype)
    for t in reversed(range(len(sums) - 1)):
        sums[t] += near[t] * sums[t + 1]

    reach = np.cumprod(decays[::-1], axis=0)[::-1]  # from each step to the next sequence's first
    heads, across, carried = sums[0].tolist(), reach[0].tolist(), [0.0] * len(ending)
    for index in np.flatnonzero(ending == Ending.CONTINUES)[::-1].tolist():
        carried[index] = heads[index + 1] + across[index + 1] * carried[index + 1]
    return (sums + reach * np.array(carried)).astype(np.float32)

"""Generalised advantage estimation (Schulman et al., 2016) over rollouts made of sequences."""

import numpy as np

from moba_core.rollout import Ending


def generalised_advantage(
    rewards: np.ndarray,
    values: np.ndarray,
    length: np.ndarray,
    ending: np.ndarray,
    discount: float,
    gae_lambda: float,
) -> np.ndarray:
    """Advantages [time, sequence], zero in the padding.

    `rewards` is [time, sequence] and `values` [time + 1, sequence], where `values[length]` is that
    of the next observation. `length` and `ending` are [sequence]. A sequence that CONTINUES takes
    in the advantage of the one after it, so credit flows through a whole rollout.
    """
    steps = len(rewards)
    time = np.arange(steps)[:, None]
    last_of_game = (time + 1 == length) & (ending == Ending.TERMINATED)
    next_values = np.where(last_of_game, 0, values[1:])
    advantages = np.where(time < length, rewards + discount * next_values - values[:-1], 0)

    decay = discount * gae_lambda
    for t in reversed(range(steps - 1)):
        advantages[t] += decay * advantages[t + 1]

    heads, carried = advantages[0].tolist(), [0.0] * len(length)
    for index in np.flatnonzero(ending == Ending.CONTINUES)[::-1].tolist():
        carried[index] = heads[index + 1] + decay**steps * carried[index + 1]
    return (advantages + decay ** (steps - time) * np.array(carried)).astype(np.float32)

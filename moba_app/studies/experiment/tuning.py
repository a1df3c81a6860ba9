"""Choosing each arm's value from a small search."""

import numpy as np


def choose_values(scores: np.ndarray) -> list[int]:
    """An index per arm, from `scores` [arm, value, seed].

    Arms share the value that is best over all of them, unless one's own best is better by more
    than two standard errors. Otherwise noise would give them unlike values, and the study would
    compare those.
    """
    arms, values, seeds = scores.shape
    means = scores.mean(axis=2)
    residuals = scores - means[..., None] - scores.mean(axis=(0, 1)) + scores.mean()
    variance = np.square(residuals).sum() / max((arms * values - 1) * (seeds - 1), 1)
    shared, margin = int(means.mean(axis=0).argmax()), 2 * np.sqrt(2 * variance / seeds)
    return [int(own.argmax()) if own.max() - own[shared] > margin else shared for own in means]

"""Learning to choose as another player chose."""

from collections.abc import Sequence

import torch
from torch import Tensor


def chosen_log_probs(log_probs: Sequence[Tensor], actions: Tensor) -> Tensor:
    """[head, N], from [choice, N] per head and `actions` [head, N]."""
    return torch.cat([p.gather(0, a[None]) for p, a in zip(log_probs, actions, strict=True)])


def imitation_loss(log_probs: Sequence[Tensor], actions: Tensor, used: Tensor) -> Tensor:
    """The cross-entropy, summed over the labels where `used` [head, N] is 1.

    On actions drawn from a teacher, its expected gradient is that of KL(teacher, student).
    """
    return -(chosen_log_probs(log_probs, actions) * used).sum()

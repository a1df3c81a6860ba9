"""Multi-label dual-clip PPO (Ye et al., 2020)."""

import numpy as np
import torch
from torch import Tensor

from rl_learner.losses.imitation import chosen_log_probs

MAX_LOG_RATIO = 20.0  # keeps a ratio finite, far beyond where any clip acts
TAIL = (1.5, 3, 10, 100)  # ratios above these are counted, where the advantage is negative


def ppo_objective(
    ratio: Tensor, advantage: Tensor, clip: float, dual_clip: float | None = None
) -> Tensor:
    """The objective to maximise, elementwise. `dual_clip=None` is plain PPO.

    With a negative advantage, plain PPO is unbounded below as the ratio grows. The dual clip puts
    a floor of `dual_clip * advantage` under it.
    """
    objective = torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage)
    if dual_clip is None:
        return objective
    if dual_clip <= 1:
        raise ValueError(f"dual_clip must be above 1, or None for plain PPO (got {dual_clip})")
    return torch.where(advantage < 0, torch.maximum(objective, dual_clip * advantage), objective)


def objective_curve(
    ratios: np.ndarray, advantage: float, clip: float, dual_clip: float | None
) -> np.ndarray:
    """`ppo_objective` for drawing."""
    return ppo_objective(torch.tensor(ratios), torch.tensor(advantage), clip, dual_clip).numpy()


def policy_loss(
    log_probs: list[Tensor],
    actions: Tensor,
    actor_log_probs: Tensor,
    used: Tensor,
    advantage: Tensor,
    *,
    clip: float,
    dual_clip: float | None,
    entropy_weight: float,
) -> tuple[Tensor, dict[str, Tensor]]:
    """The loss summed over labels and steps, and sums [head] of what is worth watching.

    `log_probs` is [choice, N] per head. `actions`, `actor_log_probs` and `used` are [head, N];
    `used` is 1 where a label counts and 0 elsewhere. `advantage` is [N]. Each label has its own
    ratio.
    """
    chosen = chosen_log_probs(log_probs, actions)
    entropy = -torch.stack([(p.exp() * p).sum(0) for p in log_probs]) * used
    log_ratio = ((chosen - actor_log_probs) * used).clamp(max=MAX_LOG_RATIO)
    ratio = log_ratio.exp()
    objective = ppo_objective(ratio, advantage, clip, dual_clip) * used
    with torch.no_grad():
        negative = used * (advantage < 0)
        unbounded = ratio * negative  # the ratios that plain PPO does not limit
        watched = {
            "entropy": entropy,
            "kl": ratio - 1 - log_ratio,
            "clipped": (ratio - 1).abs() > clip,
            "used": used,
            "negative": negative,
            "floored": unbounded > (dual_clip or torch.inf),
            **{f"above/{edge}": unbounded > edge for edge in TAIL},
        }
        sums = {name: value.sum(1, dtype=torch.float32) for name, value in watched.items()}
    return -(objective.sum() + entropy_weight * entropy.sum()), sums

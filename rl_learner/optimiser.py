"""Adam, alone as in the paper, or with Muon (Jordan et al., 2024) on the hidden matrices."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import torch
from torch import Tensor

from moba_core.config import LearnerConfig
from rl_learner.network import Policy

_OUTPUT_LAYERS = ("labels.", "value.")


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised, and scaled so that Adam's learning rate suits it.

    torch's own always multiplies in bf16, which is many times slower on a CPU without it.
    """

    MOMENTUM = 0.9

    def __init__(self, matrices: Iterable[Tensor], decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0})
        self._decay = decay

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            if matrix.grad is None:  # frozen
                continue
            average = self.state[matrix].setdefault("average", torch.zeros_like(matrix))
            average.lerp_(matrix.grad, 1 - self.MOMENTUM)
            direction = orthogonalised(matrix.grad.lerp(average, self.MOMENTUM))
            matrix.mul_(1 - group["lr"] * self._decay)
            matrix.sub_(direction, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def orthogonalised(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, which bring the singular values near 1.

    They run on the Gram matrix, which is small, and meet the matrix itself only at the end.
    """
    tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.T if tall else matrix) / matrix.norm().clamp(min=1e-12)
    gram = x @ x.T
    steps: list[Tensor] = []
    for _ in range(5):
        gram = steps[-1] @ gram @ steps[-1] if steps else gram
        steps.append(torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315))
        steps[-1].diagonal().add_(3.4445)
    whitener = reduce(torch.mm, steps)
    return x.T @ whitener if tall else whitener @ x


def make_optimisers(network: Policy, config: LearnerConfig) -> list[torch.optim.Optimizer]:
    named = network.named_parameters()
    matrices = [p for name, p in named if p.ndim == 2 and not name.startswith(_OUTPUT_LAYERS)]
    if config.optimiser == "adam" or not matrices:
        return [torch.optim.Adam(network.parameters(), eps=1e-6, fused=True)]
    rest = [p for p in network.parameters() if not any(p is matrix for matrix in matrices)]
    return [
        torch.optim.Adam([{"params": rest}], eps=1e-6, fused=True),
        Muon(matrices, config.muon_weight_decay),
    ]

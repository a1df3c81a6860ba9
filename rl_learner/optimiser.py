"""Adam, alone as in the paper, or with Muon (Jordan et al., 2024) on the hidden matrices."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import torch
from torch import Tensor

from moba_core.config import LearnerConfig
from rl_learner.network import Policy
from rl_learner.second_thread import second_thread

_OUTPUT_LAYERS = ("labels.", "value.")
# An idle unit's momentum would sink into subnormal numbers, which many CPUs multiply very slowly.
_NEGLIGIBLE = 1e-15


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
        matrices = [matrix for matrix in group["params"] if matrix.grad is not None]  # not frozen
        for matrix in matrices:
            average = self.state[matrix].setdefault("average", torch.zeros_like(matrix))
            average.copy_(average.lerp_(matrix.grad, 1 - self.MOMENTUM).hardshrink(_NEGLIGIBLE))
        half = second_thread().submit(self._move, matrices[::2], group["lr"])
        self._move(matrices[1::2], group["lr"])
        half.result()

    def _move(self, matrices: list[Any], rate: float) -> None:
        for matrix in matrices:
            nesterov = matrix.grad.lerp(self.state[matrix]["average"], self.MOMENTUM)
            matrix.mul_(1 - rate * self._decay)
            matrix.sub_(orthogonalised(nesterov), alpha=rate * 0.2 * max(matrix.shape) ** 0.5)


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

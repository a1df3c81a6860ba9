"""Adam, alone as in the paper, or with Muon (Jordan et al., 2024) on the hidden matrices.

It is no `torch.optim.Optimizer`, because making one loads torch's compiler, which takes 160 MB.
torch's own Muon always multiplies in bf16, which is many times slower on a CPU without it.
"""

from functools import reduce
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from moba_core.settings import LearnerConfig
from rl_learner.second_thread import second_thread

_OUTPUT_LAYERS = {"labels", "value"}
_ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-6, "weight_decay": 0.0}
_ADAM |= {"amsgrad": False, "maximize": False}
_MUON_MOMENTUM = 0.9
# An idle unit's momentum would sink into subnormal numbers, which many CPUs multiply very slowly.
_NEGLIGIBLE = 1e-15


class Optimiser:
    def __init__(self, network: nn.Module, config: LearnerConfig) -> None:
        self._weights, self._decay = dict(network.named_parameters()), config.muon_weight_decay
        self.state: dict[str, dict[str, Tensor]] = {}
        """By weight: its running `average`, and for Adam also `square` and `step`."""
        for name, weight in self._weights.items():
            self.state[name] = {"average": torch.zeros_like(weight)}
            is_output = _OUTPUT_LAYERS.intersection(name.split("."))
            if config.optimiser == "adam" or weight.ndim != 2 or is_output:
                step = torch.zeros((), device=weight.device)
                self.state[name] |= {"square": torch.zeros_like(weight), "step": step}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        names = [name for name, weight in self._weights.items() if weight.grad is not None]
        matrices = [name for name in names if "square" not in self.state[name]]
        half = second_thread().submit(self._muon, matrices[::2], rate)
        self._adam([name for name in names if name not in matrices], rate)
        self._muon(matrices[1::2], rate)
        half.result()

    def _adam(self, names: list[str], rate: float) -> None:
        weights: list[Any] = [self._weights[name] for name in names]
        averages, squares, steps = (
            [self.state[name][key] for name in names] for key in ("average", "square", "step")
        )
        gradients = [weight.grad for weight in weights]
        adam(weights, gradients, averages, squares, [], steps, fused=True, lr=rate, **_ADAM)

    def _muon(self, names: list[str], rate: float) -> None:
        """Momentum, orthogonalised, and scaled so that Adam's learning rate suits it."""
        for name in names:
            matrix: Any = self._weights[name]
            average = self.state[name]["average"]
            average.copy_(average.lerp_(matrix.grad, 1 - _MUON_MOMENTUM).hardshrink(_NEGLIGIBLE))
            nesterov = matrix.grad.lerp(average, _MUON_MOMENTUM)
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

"""One gradient update from one batch of rollouts."""

import numpy as np
import torch
from torch import Tensor

from moba_core.config import Config
from moba_core.rollout import Layout, Version
from moba_core.spec import GameSpec
from rl_learner.allreduce import Allreduce, Alone
from rl_learner.hardware import uses_bf16
from rl_learner.losses.ppo import TAIL
from rl_learner.network.factory import make_network
from rl_learner.objective import Objective
from rl_learner.optimiser import Optimiser
from rl_learner.steps import Steps

_CPU = torch.device("cpu")


class Learner:
    """Learners that share a config start from the same weights, and stay equal."""

    def __init__(
        self,
        spec: GameSpec,
        config: Config,
        allreduce: Allreduce | None = None,
        device: torch.device = _CPU,
    ) -> None:
        self.spec, self.config, self.device = spec, config, device
        self.allreduce = allreduce or Alone()
        self.layout = Layout.of(spec, config)
        torch.set_num_threads(config.learner.threads)
        self.bf16 = uses_bf16(config.learner, device)
        torch.backends.cudnn.allow_tf32 = self.bf16  # by default, cuDNN rounds fp32 to 11 bits
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(config.run.seed)
            self.network = make_network(spec, config.network).to(device)
        self.parameters = [p for p in self.network.parameters() if p.requires_grad]
        self.optimiser = Optimiser(self.network, config.learner)
        self._objective = Objective(self.network, config.learner, self.bf16)
        self.version = Version(0, 0)
        self.samples = 0
        self.skipped = 0

    @property
    def learning_rate(self) -> float:
        return self.config.learner.learning_rate * self._schedule

    @property
    def _schedule(self) -> float:
        progress = min(self.samples / self.config.run.samples, 1)
        return 1 - progress * (1 - self.config.learner.final_share)

    def update(self, batch: np.ndarray, fresh: np.ndarray | None = None) -> dict[str, float] | None:
        """Train on `batch`, joined with the other learners' batches, and return metrics.

        `fresh` marks the sequences that count as new samples; the default is all. If anything is
        not finite, every learner skips the update and returns None.
        """
        loss, sums = self.loss(batch)
        lengths = batch["length"]
        sums["steps"] = self._tensor(np.array([lengths.sum()], np.float32))
        sums["samples"] = self._tensor(np.array([lengths[fresh].sum()], np.float32))
        ages = self.version.update - batch["updates"].astype(np.float32)
        in_use = np.arange(self.layout.steps) < lengths[:, None]
        sums["lag"] = self._tensor(ages[in_use].sum(keepdims=True))

        # Gradients are sums until here, so that learners with unequal batches weigh in rightly.
        gradients = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
        local = [*gradients, *sums.values()]
        flat = self.allreduce.sum(torch.cat([part.reshape(-1) for part in local]))
        parts = flat.split([part.numel() for part in local])
        totals = {name: part.tolist() for name, part in zip(sums, parts[-len(sums) :], strict=True)}
        gradient = flat[: sum(p.numel() for p in self.parameters)].div_(totals["steps"][0])
        norm = gradient.norm().item()
        if not np.isfinite(norm):
            self.skipped += 1
            return None

        if (limit := self.config.learner.max_gradient_norm) and norm > limit:
            gradient.mul_(limit / norm)
        for parameter, part in zip(self.parameters, parts, strict=False):
            parameter.grad = part.view_as(parameter)
        self.optimiser.step(self.learning_rate)
        self.version = self.version._replace(update=self.version.update + 1)
        self.samples += int(totals["samples"][0])
        return {"gradient_norm": norm, **self._averages(totals)}

    def loss(self, batch: np.ndarray) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss summed over the batch's steps, and sums for the metrics."""
        self.layout.clear_padding(batch)
        return self._objective(Steps(batch, self.spec, self.device), self.allreduce, self._schedule)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def _averages(self, totals: dict[str, list[float]]) -> dict[str, float]:
        steps = totals["steps"][0]
        means = {
            name: totals[name][0] / steps for name in totals if name.endswith(("_loss", "lag"))
        }
        among = {"kl": "used", "clipped": "used", "floored": "negative"}
        for name, count in (among | {f"above/{edge}": "negative" for edge in TAIL}).items():
            means[name] = sum(totals[name]) / max(sum(totals[count]), 1)
        for name, count in (("entropy", "used"), ("floored", "negative")):
            for head, total, n in zip(self.spec.heads, totals[name], totals[count], strict=True):
                means[f"{name}/{head.name}"] = total / max(n, 1)
        return means | {"steps": steps}

"""A batch's loss: the policy's, the value's and the teachers'."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from moba_core.rollout import Ending
from moba_core.settings import LearnerConfig
from rl_learner.allreduce import Allreduce
from rl_learner.losses import generalised_advantage, upgoing_advantage, vtrace
from rl_learner.losses.imitation import chosen_log_probs, imitation_loss
from rl_learner.losses.ppo import policy_loss
from rl_learner.network.policy import Output, Policy
from rl_learner.steps import Steps

MIN_DEVIATION = 0.1  # there is none at all in a batch where nobody acts


class _Labels(NamedTuple):
    log_probs: list[Tensor]  # per head, [choice, N]
    actions: Tensor  # [head, N]
    used: Tensor  # [head, N]: 1 where the button reads the head, and there is a choice


class Objective:
    def __init__(self, network: Policy, config: LearnerConfig, bf16: bool) -> None:
        self._network, self._config, self._bf16 = network, config, bf16

    def __call__(
        self, steps: Steps, allreduce: Allreduce, schedule: float
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss summed over the steps, and sums for the metrics. `schedule` falls from 1."""
        config, critic = self._config, self._network.critic
        with torch.autocast(steps.state.device.type, torch.bfloat16, enabled=self._bf16):
            output = self._network(steps.inputs, steps.state)
            value = critic(output, steps.inputs_of("enemy_frames")) if critic else output.value
            values = self._with_next_values(value, output.state, steps)
        labels = self._labels(output, steps, "actions")
        actor_log_probs = steps.per_frame(steps.batch["log_probs"])
        correction, advantage = self._advantages(steps, values, labels, actor_log_probs)
        # The exported value learns the critic's target too, for those who watch.
        estimates = [value, output.value] if critic else [value]
        errors = [(x - value.detach() - correction) * steps.valid for x in estimates]
        value_losses = torch.stack([error.square().sum() for error in errors])

        mean, deviation = _moments(advantage, steps.acting, allreduce)
        loss, sums = policy_loss(
            labels.log_probs,
            labels.actions,
            actor_log_probs,
            labels.used,
            (advantage - mean) / deviation,
            clip=config.clip,
            dual_clip=config.dual_clip or None,
            entropy_weight=config.entropy_weight * schedule**2,
        )
        sums |= {"policy_loss": loss.detach()[None], "value_loss": value_losses.detach()[:1]}
        if config.teachers:
            log_probs, advice, used = self._labels(output, steps, "advice")
            strayed = imitation_loss(
                log_probs, advice, used * steps.per_frame(steps.batch["advised"])
            )
            sums["teacher_loss"] = strayed.detach()[None]
            loss = loss + config.distillation * schedule**2 * strayed
        # Divided like the advantages, so that neither loss gains on the other as rewards grow.
        scale = deviation.clamp(min=MIN_DEVIATION)
        return loss + config.value_weight * value_losses.sum() / scale, sums

    def _labels(self, output: Output, steps: Steps, field: str) -> _Labels:
        network, actions = self._network, steps.per_frame(steps.batch[field]).long()
        choices = network.choose(output, steps.inputs, steps.temperature, lambda h, _: actions[h])
        has_choice = torch.stack([choice.legal.amax(0) for choice in choices])
        used = network.used_heads.index_select(1, actions[0]) * has_choice * steps.acting
        return _Labels([choice.log_probs for choice in choices], actions, used)

    @torch.no_grad()
    def _advantages(
        self, steps: Steps, values: np.ndarray, labels: _Labels, actor_log_probs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The value's target minus the value, and the policy's advantage: [N] each."""
        config, batch = self._config, steps.batch
        rollouts = batch["rewards"].T, values, batch["length"], batch["ending"], config.discount
        if config.vtrace:
            gaps = chosen_log_probs(labels.log_probs, labels.actions) - actor_log_probs
            ratios = steps.per_step((gaps * labels.used).sum(0).exp())
            correction, advantage = vtrace(*rollouts, config.gae_lambda, ratios)
        else:
            correction = advantage = generalised_advantage(*rollouts, config.gae_lambda)
        if config.self_imitation:
            advantage = advantage + config.self_imitation * upgoing_advantage(*rollouts)
        return steps.per_frame(correction.T), steps.per_frame(advantage.T)

    @torch.no_grad()
    def _with_next_values(self, value: Tensor, state: Tensor, steps: Steps) -> np.ndarray:
        """[time + 1, sequence]. Only a rollout that stops on its last step needs another step."""
        values, critic = steps.per_step(value), self._network.critic
        following = np.roll(values[0], -1)
        stops = np.isin(steps.batch["ending"], (Ending.CUT, Ending.TRUNCATED))
        if len(rows := np.flatnonzero(stops & (steps.batch["length"] == steps.time))):
            output = self._network.step(steps.next_inputs("frames", rows), state[rows].float())
            last = (
                critic(output, steps.next_inputs("enemy_frames", rows)) if critic else output.value
            )
            following[rows] = last.cpu().numpy()
        return np.vstack([values, following])


def _moments(advantage: Tensor, acting: Tensor, allreduce: Allreduce) -> tuple[Tensor, Tensor]:
    """The mean and the deviation over every learner's acting steps."""
    moments = torch.stack([acting.sum(), advantage @ acting, advantage.square() @ acting])
    count, total, squares = allreduce.sum(moments)
    mean = total / count.clamp(min=1)
    variance = (squares / count.clamp(min=1) - mean.square()).clamp(min=0)
    return mean, variance.sqrt() + 1e-5

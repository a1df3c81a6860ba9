"""What every network is: its outputs, and how they become masked choices."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from moba_core.settings import NetworkConfig
from moba_core.spec import GameSpec, Head

MASKED = -1e9  # added to a logit; finite, so that a head with no legal choice gives no NaN


class Output(NamedTuple):
    logits: list[Tensor]  # per head, [choice, N], before masks and temperature
    value: Tensor  # [N]
    state: Tensor  # [batch, 2 * lstm], after the last step
    context: Any = None  # what the network's own `conditioned` and `critic` need


class Choice(NamedTuple):
    legal: Tensor  # [choice, N]
    log_probs: Tensor  # [choice, N]
    action: Tensor  # [N]


type Conditioned = Callable[[list[Choice]], Tensor]
"""Called for each head in turn, with the choices before it, to give its logits."""


class Policy(nn.Module):
    """What the learner and the exporter need of a network.

    `inputs` maps `observation.<field>` to stored integers, [N, ...] with N = time * batch. Muon
    takes every matrix but those of layers named `labels` and `value`.
    """

    used_heads: Tensor  # [head, button]
    critic: nn.Module | None
    """Gives the value in training, from an output and the enemy's inputs. It is not exported."""

    def __init__(self, spec: GameSpec, config: NetworkConfig) -> None:
        super().__init__()
        self.spec, self.state_width = spec, 2 * config.lstm_width
        self.obeys_masks, self.critic = config.masks, None
        used = torch.tensor(spec.used_heads(), dtype=torch.float32)
        self.register_buffer("used_heads", used, persistent=False)

    def forward(self, inputs: Mapping[str, Tensor], state: Tensor) -> Output:
        """Unroll sequences, time-major, from their starting states [batch, state_width]."""
        raise NotImplementedError

    def step(self, inputs: Mapping[str, Tensor], state: Tensor) -> Output:
        """`forward` for one step, which is what is exported."""
        return self.forward(inputs, state)

    def conditioned(self, output: Output) -> Conditioned:
        return lambda earlier: output.logits[len(earlier)]

    def choose(
        self,
        output: Output,
        inputs: Mapping[str, Tensor],
        temperature: Tensor,
        pick: Callable[[int, Tensor], Tensor],
    ) -> list[Choice]:
        """Each head in turn. `pick` gives an action, from a head's number and log-probabilities."""
        made: list[Choice] = []
        logits_after = self.conditioned(output)
        for index, head in enumerate(self.spec.heads):
            legal = legal_choices(head, inputs, made[0].action if made else None)
            legal = legal if self.obeys_masks else torch.ones_like(legal)
            log_probs = boltzmann(logits_after(made), legal, temperature)
            made.append(Choice(legal, log_probs, pick(index, log_probs)))
        return made


def legal_choices(head: Head, inputs: Mapping[str, Tensor], button: Tensor | None) -> Tensor:
    """A head's mask as 0 or 1, [choice, N], given each row's button [N]."""
    mask = inputs[f"mask.{head.name}"]
    if head.mask_per_button:
        assert button is not None, "the button's own mask cannot depend on the button"
        rows = torch.arange(mask.shape[0], device=mask.device) * mask.shape[1] + button
        mask = mask.flatten(0, 1).index_select(0, rows)
    return mask.T.contiguous().float()


def boltzmann(logits: Tensor, legal: Tensor, temperature: Tensor) -> Tensor:
    """Log-probabilities [choice, N] of the legal choices at temperatures [N]."""
    return (logits / temperature + (1 - legal) * MASKED).log_softmax(0)

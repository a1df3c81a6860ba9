"""Encoders, LSTM, labels, target attention and the value."""

from collections.abc import Mapping
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from moba_core.settings import NetworkConfig
from moba_core.spec import GameSpec
from rl_learner.network.autoregression import Autoregression
from rl_learner.network.encoders import Encoders, UnitEncoder
from rl_learner.network.lstm import unroll, weights_of
from rl_learner.network.policy import Choice, Conditioned, Output, Policy
from rl_learner.network.transformer import UnitTransformer

CRITIC_WIDTH = 64


class _Context(NamedTuple):
    features: Tensor  # [N, lstm]
    keys: dict[str, Tensor]


class Network(Policy):
    """The paper's, with AlphaStar's parts as switches. A subclass may override `encode`."""

    def __init__(self, spec: GameSpec, config: NetworkConfig) -> None:
        super().__init__(spec, config)
        width = config.lstm_width
        self._attended = [head.points_at if config.target_attention else () for head in spec.heads]
        self.encoders = Encoders(spec, config, {name for names in self._attended for name in names})
        self.join = nn.Linear(self.encoders.width, width)
        self.lstm = nn.LSTM(width, width) if config.lstm else None
        self.dense = None if config.lstm else nn.Linear(width, width)
        # Per head its logits, or its attention's query.
        self._widths = [
            config.key_width if fields else head.size
            for head, fields in zip(spec.heads, self._attended, strict=True)
        ]
        self.labels = nn.Linear(width, sum(self._widths))
        self.value = nn.Linear(width, 1)
        _initialise(self)

        # Made last, so that a seed gives the rest the same weights with and without them.
        units = {
            field: encoder.width + encoder.key_width
            for field, encoder in zip(spec.fields, self.encoders, strict=True)
            if isinstance(encoder, UnitEncoder)
        }
        self.transformer = UnitTransformer(units, config) if config.transformer_layers else None
        self.autoregression = (
            Autoregression(spec, width, self._widths) if config.autoregressive else None
        )
        self.critic = _Critic(spec, config) if config.central_critic else None

    def forward(self, inputs: Mapping[str, Tensor], state: Tensor) -> Output:
        x, keys = self.encode(inputs)
        if self.lstm is None:
            return self._decide(x + cast(nn.Linear, self.dense)(x).relu(), keys, state.clone())
        steps = x.unflatten(0, (-1, len(state)))
        memory, cell = unroll(self.lstm, steps, *state.chunk(2, dim=1))
        state = torch.cat([memory[-1], cell], dim=1)
        return self._decide((steps + memory).flatten(0, 1), keys, state)

    def step(self, inputs: Mapping[str, Tensor], state: Tensor) -> Output:
        """In the form that exports to plain matrix products."""
        if self.lstm is None:
            return self.forward(inputs, state)
        x, keys = self.encode(inputs)
        hidden, cell = torch.lstm_cell(x, state.chunk(2, dim=1), *weights_of(self.lstm))
        return self._decide(x + hidden, keys, torch.cat([hidden, cell], dim=1))

    def encode(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
        """The LSTM's input [N, lstm], and each unit field's attention keys [unit, key, N]."""
        x, keys = self.encoders(inputs, self.transformer(inputs) if self.transformer else {})
        return self.join(x).relu_(), keys

    def conditioned(self, output: Output) -> Conditioned:
        if not (chain := self.autoregression):
            return super().conditioned(output)
        features, keys = output.context
        running = chain.start(features.float()).T

        def logits_after(earlier: list[Choice]) -> Tensor:
            nonlocal running
            if not (head := len(earlier)):
                return output.logits[0]
            used = self.used_heads[head - 1].index_select(0, earlier[0].action)
            running, shift = chain(running, head - 1, earlier[-1].action, used)
            return output.logits[head] + self._logits(head, shift, keys)

        return logits_after

    def _decide(self, x: Tensor, keys: dict[str, Tensor], state: Tensor) -> Output:
        labels = self.labels(x).float().T.contiguous().split(self._widths)
        value = _value(self.value, x)
        logits = [self._logits(head, label, keys) for head, label in enumerate(labels)]
        return Output(logits, value, state, _Context(x, keys))

    def _logits(self, head: int, label: Tensor, keys: dict[str, Tensor]) -> Tensor:
        """A head's own outputs, or what each unit's key makes of them."""
        if not (fields := self._attended[head]):
            return label
        return (torch.cat([keys[name] for name in fields]).relu().float() * label).sum(1)


class _Critic(nn.Module):
    """Corrects the policy's own value by what the enemy sees now."""

    def __init__(self, spec: GameSpec, config: NetworkConfig) -> None:
        super().__init__()
        self.encoders = Encoders(spec, config, ())
        self.enemy = nn.Linear(self.encoders.width, CRITIC_WIDTH)
        self.own = nn.Linear(config.lstm_width, CRITIC_WIDTH, bias=False)
        self.value = nn.Linear(CRITIC_WIDTH, 1)
        _initialise(self)

    def forward(self, output: Output, enemy: Mapping[str, Tensor]) -> Tensor:
        both = self.own(output.context.features) + self.enemy(self.encoders(enemy, {})[0])
        return output.value.detach() + _value(self.value, both.relu_())


def _value(layer: nn.Linear, x: Tensor) -> Tensor:
    """In fp32 always: bf16 would round a value by more than most rewards."""
    with torch.autocast(x.device.type, enabled=False):
        return torch.addmm(layer.bias, layer.weight, x.float().T)[0]


def _initialise(network: nn.Module) -> None:
    for name, layer in network.named_modules():
        if isinstance(layer, nn.Linear | nn.Conv2d):
            nn.init.orthogonal_(layer.weight, 0.01 if name in ("labels", "value") else 1)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)

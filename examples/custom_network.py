"""Train your own network. Without this script:

moba train --set network.factory=examples/custom_network.py:GruPolicy
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from moba_app.arena.match import evaluate
from moba_app.launch.training import train
from moba_core.config import load_config
from moba_core.settings import NetworkConfig
from moba_core.spec import GameSpec
from rl_learner.network import Output, Policy


class GruPolicy(Policy):
    """One layer over all features, and a GRU: no pooling and no attention."""

    scale: Tensor

    def __init__(self, spec: GameSpec, config: NetworkConfig) -> None:
        super().__init__(spec, config)
        scales = [torch.tensor([x.scale for x in f.features]).expand(f.shape) for f in spec.fields]
        self.register_buffer("scale", torch.cat([scale.flatten() for scale in scales]))
        self.encoder = nn.Linear(spec.observation_size, config.lstm_width)
        self.gru = nn.GRUCell(config.lstm_width, self.state_width)
        self.labels = nn.Linear(self.state_width, spec.choices)
        self.value = nn.Linear(self.state_width, 1)

    def forward(self, inputs: Mapping[str, Tensor], state: Tensor) -> Output:
        fields = [inputs[f"observation.{field.name}"].flatten(1) for field in self.spec.fields]
        x = self.encoder(torch.cat(fields, dim=1) * self.scale).relu()  # [time * batch, width]
        memory = []
        for step in x.unflatten(0, (-1, state.shape[0])):
            state = self.gru(step, state).float()
            memory.append(state)
        x = torch.cat(memory)
        logits = self.labels(x).float().T.split([head.size for head in self.spec.heads])
        return Output(list(logits), self.value(x).float()[:, 0], state)


if __name__ == "__main__":
    run = train(load_config("smoke", settings=[f"network.factory={__file__}:GruPolicy"]))
    print(f"won {evaluate(run, 'random', games=4).wins} of 4 games against random play")

"""Heads that know what the heads before them chose."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from moba_core.spec import GameSpec
from rl_learner.network.encoders import AddedLinear

WIDTH = 32


class Autoregression(nn.Module):
    """A running sum [WIDTH, N] begins with the LSTM's output, and takes in each choice.

    `widths` has the size of each head's logits, or of its attention's query.
    """

    def __init__(self, spec: GameSpec, lstm_width: int, widths: Sequence[int]) -> None:
        super().__init__()
        self.start = nn.Linear(lstm_width, WIDTH)
        self.embeddings = nn.ParameterList(torch.randn(WIDTH, h.size) / 2 for h in spec.heads[:-1])
        self.labels = nn.ModuleList(AddedLinear(WIDTH, width) for width in widths[1:])

    def forward(
        self, running: Tensor, head: int, action: Tensor, used: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Take in a head's `action` [N], where it is `used`. Also returns the next head's shift."""
        embedding = self.embeddings[head]
        chosen = torch.arange(embedding.shape[1], device=action.device)[:, None] == action
        running = running + embedding @ (chosen * used)
        return running, self.labels[head](running.relu())

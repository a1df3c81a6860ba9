"""A transformer over all units, whose outputs are added to the units' own encodings."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from moba_core.settings import NetworkConfig
from moba_core.spec import Field
from rl_learner.network.encoders import AddedLinear, Mlp, batch_last

HEADS = 2
_ABSENT = -1e9


class _Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention_norm, self.mlp_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(
            nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, tokens: Tensor, bias: Tensor) -> Tensor:  # [N, unit, width]
        projected = self.project(self.attention_norm(tokens)).unflatten(2, (3, HEADS, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)  # [N, head, unit, width]
        scores = query @ key.transpose(2, 3) / query.shape[3] ** 0.5 + bias
        tokens = tokens + self.merge((scores.softmax(3) @ value).transpose(1, 2).flatten(2))
        return tokens + self.mlp(self.mlp_norm(tokens))


class UnitTransformer(nn.Module):
    """`widths` has each unit field, and the width of its encoding."""

    def __init__(self, widths: Mapping[Field, int], config: NetworkConfig) -> None:
        super().__init__()
        self._fields, width = list(widths), config.transformer_width
        self.embeddings = nn.ModuleList(
            Mlp([feature.scale for feature in field.features], [width], bias=False)
            for field in widths
        )
        self.blocks = nn.ModuleList(_Block(width) for _ in range(config.transformer_layers))
        self.outputs = nn.ModuleList(AddedLinear(width, own) for own in widths.values())

    def forward(self, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """By field: [unit, width, N], and zero for an empty row."""
        rows = [field.extent[0] for field in self._fields]
        features = [
            batch_last(inputs[f"observation.{field.name}"]).unflatten(0, (count, -1))
            for field, count in zip(self._fields, rows, strict=True)
        ]
        embedded = [embed(x) for embed, x in zip(self.embeddings, features, strict=True)]
        tokens = torch.cat(embedded).permute(2, 0, 1).contiguous()
        present = torch.cat([x[:, 0] for x in features]).T  # [N, unit]
        for block in self.blocks:
            tokens = block(tokens, (1 - present[:, None, None]) * _ABSENT)
        by_field = (tokens * present[..., None]).permute(1, 2, 0).contiguous().split(rows)
        return {
            field.name: output(x)
            for field, output, x in zip(self._fields, self.outputs, by_field, strict=True)
        }

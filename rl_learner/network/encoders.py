"""One encoder per observation field.

Each takes the stored integers, batch first, and returns features with the batch last. Pooling,
attention and softmax then run along long contiguous rows, which is what a CPU is fast at.
"""

from collections.abc import Container, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, cast

import torch
from torch import Tensor, nn

from moba_core.settings import NetworkConfig
from moba_core.spec import Field, GameSpec

PATCH = 3


def batch_last(stored: Tensor) -> Tensor:
    """Stored integers [N, ...] as floats [feature, N]. Bytes are cheaper to transpose."""
    device = stored.device.type
    dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else torch.float32
    return stored.flatten(1).T.contiguous().to(dtype)


def _each(weight: Tensor, matrices: Tensor) -> Tensor:
    """`weight @ matrices`, without the transposed copy that `matmul` would make."""
    return torch.bmm(weight.expand(len(matrices), -1, -1), matrices)


class Mlp(nn.Module):
    """[feature, N] to [width, N], before the last ReLU. Without a bias, [unit, ...] of each."""

    scale: Tensor

    def __init__(self, scales: Sequence[float], widths: Sequence[int], bias: bool = True) -> None:
        super().__init__()
        self.register_buffer("scale", torch.tensor(scales))
        self.layers = nn.ModuleList(
            nn.Linear(a, b, bias) for a, b in pairwise([len(scales), *widths])
        )

    def forward(self, x: Tensor) -> Tensor:
        for depth, layer in enumerate(cast(Sequence[nn.Linear], self.layers)):
            # Scaling the few weights is cheaper than scaling the many inputs.
            weight, x = (layer.weight, x.relu()) if depth else (layer.weight * self.scale, x)
            x = (
                _each(weight, x)
                if layer.bias is None
                else torch.addmm(layer.bias[:, None], weight, x)
            )
        return x


class AddedLinear(nn.Module):
    """[..., feature, N] to [..., width, N]. It starts at zero, so it may join a trained network."""

    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(width, features))

    def forward(self, x: Tensor) -> Tensor:
        return _each(self.weight, x) if x.ndim == 3 else self.weight @ x


class _MaxPool(torch.autograd.Function):
    """The maximum over units. Units that tie each get the whole gradient, to spare a pass."""

    @staticmethod
    def forward(ctx: Any, units: Tensor) -> Tensor:  # [unit, width, N]
        peak = reduce(torch.maximum, units.split(1))  # ONNX Runtime is slow at amax(0)
        ctx.save_for_backward(units, peak)
        return peak.squeeze(0)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        units, peak = ctx.saved_tensors
        return torch.eq(units, peak, out=torch.empty_like(units)).mul_(gradient)


class UnitEncoder(nn.Module):
    """An MLP shared by a type's units, split into a pooled representation and attention keys.

    It has no bias: the `present` feature serves as one, and an empty row encodes to zeros.
    """

    def __init__(self, field: Field, config: NetworkConfig, has_keys: bool) -> None:
        super().__init__()
        self.rows = field.extent[0]
        self.width = config.unit_width if self.rows > 1 else config.vector_layers[-1]
        self.key_width = config.key_width if has_keys else 0
        widths = [*config.unit_hidden, self.width + self.key_width]
        self.mlp = Mlp([feature.scale for feature in field.features], widths, bias=False)

    def forward(self, stored: Tensor, added: Tensor | None = None) -> tuple[Tensor, Tensor | None]:
        """[N, unit, feature] to [width, N] and keys [unit, key, N]."""
        units = self.mlp(batch_last(stored).unflatten(0, (self.rows, -1)))
        units = units if added is None else units + added
        keys = None
        if self.key_width:
            units, keys = units.split([self.width, self.key_width], dim=1)
        return units.squeeze(0) if self.rows == 1 else _MaxPool.apply(units), keys


class VectorEncoder(nn.Module):
    def __init__(self, field: Field, config: NetworkConfig) -> None:
        super().__init__()
        self.width = config.vector_layers[-1]
        self.mlp = Mlp([feature.scale for feature in field.features], config.vector_layers)

    def forward(self, stored: Tensor) -> tuple[Tensor, None]:
        return self.mlp(batch_last(stored)), None


class ImageEncoder(nn.Module):
    """3x3 convolutions. The first has stride 3, which makes it one matrix product."""

    scale: Tensor

    def __init__(self, field: Field, config: NetworkConfig) -> None:
        super().__init__()
        if any(size % PATCH for size in field.extent):
            raise ValueError(f"the sides of image {field.name!r} must be multiples of {PATCH}")
        channels = config.image_channels
        self.rows, self.columns = (size // PATCH for size in field.extent)
        self.width = channels[-1] * self.rows * self.columns
        self.register_buffer("scale", torch.tensor([feature.scale for feature in field.features]))
        self.first = nn.Conv2d(len(field.features), channels[0], PATCH, stride=PATCH)
        self.convolutions = nn.ModuleList(
            nn.Conv2d(a, b, PATCH, padding="same") for a, b in pairwise(channels)
        )

    def forward(self, stored: Tensor) -> tuple[Tensor, None]:  # [N, height, width, channel]
        # Repeating the kernel along a band of three pixel rows spares gathering small patches.
        kernel = self.first.weight.permute(0, 2, 3, 1) * self.scale  # [out, 3, 3, in]
        places = torch.eye(self.columns, device=stored.device)[:, None, :, None, None]
        weight = (kernel[:, None, :, None] * places).flatten(2).flatten(0, 1)
        bands = batch_last(stored).unflatten(0, (self.rows, -1))
        x = _each(weight, bands).unflatten(1, (len(kernel), -1))  # [row, channel, column, N]
        x = x + cast(Tensor, self.first.bias).to(x.dtype).view(-1, 1, 1)
        for convolution in self.convolutions:
            x = convolution(x.relu().permute(3, 1, 0, 2)).permute(2, 1, 3, 0)
        return x.flatten(0, 2), None


class Encoders(nn.ModuleList):
    """One for each field. Those that are `pointed_at` also give attention keys."""

    def __init__(self, spec: GameSpec, config: NetworkConfig, pointed_at: Container[str]) -> None:
        super().__init__(
            UnitEncoder(field, config, field.name in pointed_at)
            if field.kind == "units"
            else (ImageEncoder if field.kind == "image" else VectorEncoder)(field, config)
            for field in spec.fields
        )
        self._names = [field.name for field in spec.fields]
        self.width = sum(cast(int, encoder.width) for encoder in self)

    def forward(
        self, inputs: Mapping[str, Tensor], added: Mapping[str, Tensor]
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """All features [N, width], and the keys by field. `added` shifts units' encodings."""
        parts, keys = [], {}
        for name, encoder in zip(self._names, self, strict=True):
            shift = [added[name]] if name in added else []
            part, keys[name] = encoder(inputs[f"observation.{name}"], *shift)
            parts.append(part)
        return torch.cat(parts).relu_().T, keys

"""Frames as dictionaries of scaled floats and masks, and back."""

from collections.abc import Mapping

import numpy as np
from gymnasium import spaces

from moba_core.errors import UserError
from moba_core.rollout import opaque
from moba_core.spec import GameSpec


class Observations:
    """A key per field, a key `<head>_mask` per head, and `can_act`.

    The dictionary is flat, because Stable-Baselines3 takes no nested one.
    """

    def __init__(self, spec: GameSpec) -> None:
        self._spec = spec
        self._scales = {
            field.name: np.full(field.shape, [f.scale for f in field.features], np.float32)
            for field in spec.fields
        }
        self._masks = {f"{head.name}_mask": head for head in spec.heads}
        self._flat_scale = np.concatenate([scale.ravel() for scale in self._scales.values()])
        self._scaled = np.dtype([(field.name, np.float32, field.shape) for field in spec.fields])
        shapes = {key: spec.mask_shape(head) for key, head in self._masks.items()}
        self._flag_shapes = shapes | {"can_act": (1,)}
        self._flags = np.dtype([(key, np.int8, shape) for key, shape in self._flag_shapes.items()])

    def space(self) -> spaces.Dict:
        boxes: dict[str, spaces.Space] = {}
        for field in self._spec.fields:
            stored, scale = np.iinfo(field.dtype), self._scales[field.name]
            boxes[field.name] = spaces.Box(stored.min * scale, stored.max * scale)
        return spaces.Dict(
            boxes | {key: spaces.MultiBinary(n) for key, n in self._flag_shapes.items()}
        )

    def action_space(self) -> spaces.MultiDiscrete:
        return spaces.MultiDiscrete([head.size for head in self._spec.heads])

    def to_dict(self, frames: np.ndarray) -> dict[str, np.ndarray]:
        """New arrays, for frames of any shape."""
        # All of a frame is bytes, so two operations convert it, however many fields it has.
        stored, size = frames[..., None].view(np.int8), len(self._flat_scale)
        seen = (stored[..., :size] * self._flat_scale).view(self._scaled)[..., 0]
        flags = stored[..., size:].copy().view(self._flags)[..., 0]
        return {key: seen[key] for key in self._scales} | {
            key: flags[key] for key in self._flag_shapes
        }

    def to_frames(self, observation: Mapping[str, np.ndarray] | np.ndarray) -> np.ndarray:
        """The exact inverse of `to_dict`. Frames pass through."""
        dtype = self._spec.frame_dtype
        if isinstance(observation, np.ndarray | np.void) and observation.dtype == dtype:
            return opaque(np.asarray(observation)).copy().view(dtype)
        try:
            frames = np.zeros(np.shape(observation["can_act"])[:-1], dtype)
            seen, masks = frames["observation"], frames["masks"]
            for name, scale in self._scales.items():
                seen[name] = np.rint(observation[name] / scale)
            for key, head in self._masks.items():
                masks[head.name] = observation[key]
            frames["can_act"] = np.asarray(observation["can_act"])[..., 0]
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise UserError(f"not an observation of this game and its rules: {error!r}") from None
        return frames

    def flat_masks(self, frames: np.ndarray) -> np.ndarray:
        """All heads' masks, joined. A mask per button becomes what any button allows."""
        parts = []
        for head in self._spec.heads:
            mask = frames["masks"][head.name]
            if head.mask_per_button:
                mask = mask.any(axis=-2)
                mask[..., 0] |= ~mask.any(axis=-1)  # a sampler needs something to choose
            parts.append(mask)
        return np.concatenate(parts, axis=-1)

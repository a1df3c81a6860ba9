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

    def space(self) -> spaces.Dict:
        boxes: dict[str, spaces.Space] = {}
        for field in self._spec.fields:
            stored, scale = np.iinfo(field.dtype), self._scales[field.name]
            boxes[field.name] = spaces.Box(stored.min * scale, stored.max * scale)
        for key, head in self._masks.items():
            boxes[key] = spaces.MultiBinary(self._spec.mask_shape(head))
        return spaces.Dict(boxes | {"can_act": spaces.MultiBinary((1,))})

    def action_space(self) -> spaces.MultiDiscrete:
        return spaces.MultiDiscrete([head.size for head in self._spec.heads])

    def to_dict(self, frames: np.ndarray) -> dict[str, np.ndarray]:
        """New arrays, for frames of any shape."""
        seen, masks = frames["observation"], frames["masks"]
        return {
            **{name: seen[name] * scale for name, scale in self._scales.items()},
            **{key: masks[head.name].astype(np.int8) for key, head in self._masks.items()},
            "can_act": frames["can_act"][..., None].astype(np.int8),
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

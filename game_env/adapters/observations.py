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
        if any(field.dtype != "int8" for field in spec.fields):
            raise UserError(f"{spec.name}: the adapters need every observation field in int8")
        self._spec = spec
        self._scales = {
            field.name: np.full(field.shape, [f.scale for f in field.features], np.float32)
            for field in spec.fields
        }
        self._masks = {f"{head.name}_mask": head for head in spec.heads}
        self._flat_scale = np.concatenate([scale.ravel() for scale in self._scales.values()])
        self._scaled = np.dtype([(field.name, np.float32, field.shape) for field in spec.fields])
        masks = [(key, np.int8, spec.mask_shape(head)) for key, head in self._masks.items()]
        self._flags = np.dtype([*masks, ("can_act", np.int8, (1,))])
        self._flag_keys = (*self._masks, "can_act")

    def space(self) -> spaces.Dict:
        stored = np.iinfo(np.int8)
        boxes: dict[str, spaces.Space] = {
            key: spaces.Box(stored.min * x, stored.max * x) for key, x in self._scales.items()
        }
        flags = {key: spaces.MultiBinary(self._flags[key].shape) for key in self._flag_keys}
        return spaces.Dict(boxes | flags)

    def action_space(self) -> spaces.MultiDiscrete:
        return spaces.MultiDiscrete([head.size for head in self._spec.heads])

    def to_dict(self, frames: np.ndarray) -> dict[str, np.ndarray]:
        """New arrays, for frames of any shape."""
        # All of a frame is bytes, so two operations convert it, however many fields it has.
        stored, size = frames[..., None].view(np.int8), len(self._flat_scale)
        seen = (stored[..., :size] * self._flat_scale).view(self._scaled)[..., 0]
        flags = stored[..., size:].copy().view(self._flags)[..., 0]
        return {key: seen[key] for key in self._scales} | {k: flags[k] for k in self._flag_keys}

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

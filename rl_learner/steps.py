"""A batch of sequences as time-major tensors, with N = time * sequence."""

import numpy as np
import torch
from torch import Tensor

from moba_core.model_file import frame_inputs
from moba_core.rollout import opaque
from moba_core.spec import GameSpec


class Steps:
    def __init__(self, batch: np.ndarray, spec: GameSpec, device: torch.device) -> None:
        self.batch, self._spec, self._device = batch, spec, device
        self.time = batch["rewards"].shape[1]
        frames = self._time_major("frames")
        self.inputs = self._inputs(frames)
        self.state = self.tensor(batch["state"]).float()
        self.temperature = self.tensor(np.tile(batch["temperature"], self.time))
        self.valid = self.per_frame(np.arange(self.time) < batch["length"][:, None]).float()
        """1 but in the padding."""
        self.acting = self.valid * self.tensor(frames["can_act"])

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def per_frame(self, per_step: np.ndarray) -> Tensor:
        """[sequence, time, ...] as [..., N]."""
        return self.tensor(np.ascontiguousarray(per_step.T)).flatten(-2)

    def per_step(self, per_frame: Tensor) -> np.ndarray:
        """[N] as [time, sequence]."""
        return per_frame.detach().cpu().numpy().reshape(self.time, -1)

    def inputs_of(self, field: str) -> dict[str, Tensor]:
        """Of another field of frames."""
        return self._inputs(self._time_major(field))

    def next_inputs(self, field: str, sequences: np.ndarray) -> dict[str, Tensor]:
        """Of the frames that follow these full sequences."""
        return self._inputs(opaque(self.batch[field])[sequences, -1].view(self._spec.frame_dtype))

    def _time_major(self, field: str) -> np.ndarray:
        frames = opaque(self.batch[field][:, :-1])
        return np.ascontiguousarray(frames.T).view(self._spec.frame_dtype).ravel()

    def _inputs(self, frames: np.ndarray) -> dict[str, Tensor]:
        return {name: self.tensor(x) for name, x in frame_inputs(self._spec, frames).items()}

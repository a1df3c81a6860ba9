"""Rollouts, as arrays of fixed-size sequence records.

A rollout is one agent's consecutive steps within one game. It is stored as one or more sequences
of up to `steps` steps, of which all but the last end in CONTINUES. A batch, on the wire, in a pool
or at the learner, is an array of whole rollouts.
"""

import hashlib
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from moba_core.config import Config
from moba_core.settings import NetworkConfig
from moba_core.spec import GameSpec


class Version(NamedTuple):
    """Of a model. Age is counted in updates, within one restart."""

    restart: int
    update: int


class Ending(IntEnum):
    """What follows a sequence's last step."""

    CONTINUES = 0  # the next sequence in the array
    CUT = 1  # the game goes on in another rollout
    TRUNCATED = 2  # a step limit that is no rule of the game
    TERMINATED = 3  # the game is over


class Layout:
    """The sequence record for a game and a network. `extras` adds (name, dtype, shape) per step."""

    def __init__(
        self, spec: GameSpec, network: NetworkConfig, extras: Sequence[tuple[str, Any, Any]] = ()
    ) -> None:
        self.steps = steps = network.sequence_steps
        self.head_sizes = np.array([head.size for head in spec.heads])
        heads = len(spec.heads)
        per_step = [
            ("log_probs", "<f4", (heads,)),  # the actor's own, at its temperature
            ("rewards", "<f4", ()),
            ("updates", "<u4", ()),  # of the model that acted
            ("actions", "<i2", (heads,)),
            *extras,
        ]
        self.step_fields = [name for name, _, _ in per_step]
        self.frame_fields = ["frames", "enemy_frames"] if network.central_critic else ["frames"]
        self.dtype = np.dtype(
            [
                # frames[length] is the next observation
                *((name, spec.frame_dtype, steps + 1) for name in self.frame_fields),
                *((name, dtype, (steps, *shape)) for name, dtype, shape in per_step),
                ("state", "<f2", 2 * network.lstm_width),  # the LSTM's, before the first step
                ("opponent", "<i8"),  # its tag, or 0 in self-play
                ("temperature", "<f4"),
                ("restart", "<u4"),
                ("length", "<u2"),
                ("ending", "u1"),
                ("outcome", "i1"),  # of a game that has terminated: 1 won, -1 lost
            ],
            align=True,
        )
        self.digest = hashlib.sha256(f"{spec.digest}{self.dtype}".encode()).hexdigest()[:16]

    @classmethod
    def of(cls, spec: GameSpec, config: Config) -> Layout:
        advice = [("advice", "<i2", (len(spec.heads),)), ("advised", "?", ())]  # a teacher's action
        return cls(spec, config.network, advice if config.learner.teachers else ())

    def sequences_for(self, samples: float) -> int:
        return int(np.ceil(samples / self.steps))

    def clear_padding(self, batch: np.ndarray) -> None:
        """Zero whatever lies beyond each sequence's end, so that it can have no effect."""
        terminated = batch["ending"] == Ending.TERMINATED
        for index in np.flatnonzero((batch["length"] < self.steps) | terminated):
            length = int(batch["length"][index])
            for name in self.frame_fields:
                batch[name][index, length + (not terminated[index]) :].view(np.uint8)[:] = 0
            for name in self.step_fields:
                batch[name][index, length:] = 0


def opaque(records: np.ndarray) -> np.ndarray:
    """A view without fields. numpy copies it in one piece, where it would go field by field."""
    return records.view(f"V{records.itemsize}")


def rows_of(records: np.ndarray, indices: np.ndarray) -> np.ndarray:
    return opaque(records).take(indices).view(records.dtype)


def rollout_ends(batch: np.ndarray) -> np.ndarray:
    """The index just past each rollout."""
    return np.flatnonzero(batch["ending"] != Ending.CONTINUES) + 1


def ranges(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """`start, start + 1, ...` for each count, joined."""
    return np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())

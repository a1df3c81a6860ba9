"""Running a model file."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as runtime_errors

from moba_core.errors import UserError
from moba_core.model_file import ModelInfo, frame_inputs
from moba_core.players import Source, sources
from moba_core.spec import GameSpec

_UNREADABLE = tuple(
    getattr(runtime_errors, name)
    for name in ("Fail", "InvalidArgument", "InvalidGraph", "InvalidProtobuf", "NotImplemented")
)


class Decision(NamedTuple):
    actions: np.ndarray  # [batch, head]
    log_probs: np.ndarray  # [batch, head]
    state: np.ndarray  # [batch, state]
    value: np.ndarray  # [batch]
    attention: np.ndarray  # [batch, unit]: the target head's probabilities


class Brain(ABC):
    """What plays from frames and a state: a model, or a mixture of them."""

    info: ModelInfo
    temperature: float
    """What it plays matches at. Training has its own."""

    @abstractmethod
    def require(self, spec: GameSpec) -> None:
        """Refuse a game that it cannot play."""

    @abstractmethod
    def opening(self, seeds: np.ndarray) -> np.ndarray:
        """The state at the start of one game per seed."""

    @abstractmethod
    def run(
        self, frames: np.ndarray, state: np.ndarray, temperature: float, noise: np.ndarray
    ) -> Decision:
        """`noise` [batch, choice] is in [0, 1]. The higher it is, the likelier that choice."""

    def decide(
        self, frames: np.ndarray, state: np.ndarray, temperature: float, rng: np.random.Generator
    ) -> Decision:
        """Draw each head from the masked Boltzmann distribution, for frames [batch]."""
        noise = rng.random((len(frames), self.info.spec.choices), np.float32)
        return self.run(frames, state, temperature, noise)


class Model(Brain):
    """One immutable set of weights, on one CPU thread."""

    def __init__(self, onnx: bytes, source: str = "model", temperature: float = 1.0) -> None:
        self.temperature = temperature
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The exporter has simplified the graph already, and a session lives for few steps.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(onnx, options, ["CPUExecutionProvider"])
        except _UNREADABLE:
            raise UserError(f"{source}: not an ONNX model, or a damaged one") from None
        metadata = self._session.get_modelmeta().custom_metadata_map
        self.info = ModelInfo.from_metadata(metadata, source)
        self._onnx, self._source = onnx, source

    def __reduce__(self) -> tuple[type, tuple[bytes, str, float]]:
        """A session cannot be copied, and vector environments copy their opponent."""
        return Model, (self._onnx, self._source, self.temperature)

    @classmethod
    def load(cls, player: str | Path) -> Model:
        """From an `.onnx` file, the newest in a run's folder, or a name like `trained:master`.

        Of a league, it is the likeliest player.
        """
        return cls.read(sources(player)[0])

    @classmethod
    def read(cls, source: Source) -> Model:
        return cls(source.read(), str(source.path), source.temperature)

    def require(self, spec: GameSpec) -> None:
        own = self.info.spec
        if not own.plays_like(spec):
            made_for = f"{own.name!r}, rules version {own.rules_version}"
            raise UserError(
                f"{self._source}: trained for other rules than this game's ({made_for})"
            )

    def initial_state(self, count: int) -> np.ndarray:
        return np.zeros((count, self.info.state_width), np.float32)

    def opening(self, seeds: np.ndarray) -> np.ndarray:
        return self.initial_state(len(seeds))

    def run(
        self, frames: np.ndarray, state: np.ndarray, temperature: float, noise: np.ndarray
    ) -> Decision:
        inputs = {
            **frame_inputs(self.info.spec, frames),
            "state": state,
            "temperature": np.full(len(frames), temperature, np.float32),
            "noise": noise,
        }
        return Decision(*self._session.run(None, inputs))

"""A trained model as a player: of many games' frames, or of an environment's observations."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ai_server.inference import Brain, Decision
from ai_server.mixture import load_player
from game_env.adapters.observations import Observations
from moba_core.errors import UserError
from moba_core.spec import GameSpec


class ModelPlayer:
    """See `game_env.players.Player`."""

    def __init__(self, model: Brain, seeds: np.ndarray, temperature: float) -> None:
        self._model, self._temperature = model, temperature
        self._rng = np.random.default_rng(seeds)
        self.state = model.opening(seeds)
        self.decision: Decision

    def reset(self, games: np.ndarray, seeds: np.ndarray) -> None:
        self.state[games], self._rng = self._model.opening(seeds), np.random.default_rng(seeds)

    def act(self, frames: np.ndarray, games: np.ndarray) -> np.ndarray:
        self.decision = self._model.decide(frames, self.state[games], self._temperature, self._rng)
        self.state[games] = self.decision.state
        return self.decision.actions


class Agent:
    """Call it on one observation or a batch, to get actions. It remembers until `reset`."""

    def __init__(
        self, model: Brain, temperature: float | None = None, seed: int | None = None
    ) -> None:
        temperature = model.temperature if temperature is None else temperature
        if not temperature > 0:
            raise UserError("the temperature must be above 0; 0.01 is nearly greedy")
        self.model, self._temperature = model, temperature
        self.reaction_delay = model.info.reaction_delay
        self.actions_per_minute = model.info.actions_per_minute
        self._observations = Observations(model.info.spec)
        self._rng = np.random.default_rng(seed)
        self._player: ModelPlayer | None = None

    def __call__(self, observation: Mapping[str, np.ndarray] | np.ndarray) -> np.ndarray:
        """Actions [..., head], for an environment's observation or the batched form's frames."""
        frames = self._observations.to_frames(observation)
        if self._player is None:
            seeds = self._rng.integers(2**63, size=frames.size)
            self._player = self.seat(self.model.info.spec, seeds)
        if frames.size != len(self._player.state):
            raise UserError("the number of games has changed; call reset() first")
        return self._player.act(frames.ravel(), np.arange(frames.size)).reshape(*frames.shape, -1)

    def reset(self, games: np.ndarray | None = None) -> None:
        """Forget all games, or those of a batch at these indices or under this mask."""
        if games is None:
            self._player = None
        elif self._player:
            rows = np.arange(len(self._player.state))[games].ravel()
            self._player.state[rows] = self.model.opening(self._rng.integers(2**63, size=len(rows)))

    @property
    def decision(self) -> Decision | None:
        """The last call's log-probabilities, values and attention."""
        return self._player.decision if self._player else None

    def seat(self, spec: GameSpec, seeds: np.ndarray) -> ModelPlayer:
        """A player with a memory of its own, for one game per seed."""
        self.model.require(spec)
        return ModelPlayer(self.model, seeds, self._temperature)


def load_agent(
    path: str | Path, temperature: float | None = None, seed: int | None = None
) -> Agent:
    """From an `.onnx` file, a run's or a league's folder, or a name like `trained:master`."""
    return Agent(load_player(path), temperature, seed)

"""Players that sit at one side of many games, each game from its start."""

from typing import Protocol

import numpy as np

from ai_server.inference import Model
from moba_core.spec import GameSpec


class Player(Protocol):
    def act(self, frames: np.ndarray, games: np.ndarray) -> np.ndarray:
        """Actions [len(games), head] for the frames of the games at these indices."""


class ModelPlayer:
    def __init__(self, model: Model, seeds: np.ndarray, temperature: float = 1.0) -> None:
        self._model, self._temperature = model, temperature
        self._rng = np.random.default_rng(seeds)
        self._state = model.initial_state(len(seeds))

    def act(self, frames: np.ndarray, games: np.ndarray) -> np.ndarray:
        decision = self._model.decide(frames, self._state[games], self._temperature, self._rng)
        self._state[games] = decision.state
        return decision.actions


class RandomPlayer:
    """Draws each head evenly from its legal choices."""

    def __init__(self, spec: GameSpec, seeds: np.ndarray) -> None:
        self._spec = spec
        self._rng = np.random.default_rng(seeds)

    def act(self, frames: np.ndarray, games: np.ndarray) -> np.ndarray:
        choices: list[np.ndarray] = []
        for head in self._spec.heads:
            mask = frames["masks"][head.name]
            if head.mask_per_button:
                mask = mask[np.arange(len(mask)), choices[0]]
            choices.append((mask + self._rng.random(mask.shape)).argmax(axis=1))
        return np.stack(choices, axis=1)

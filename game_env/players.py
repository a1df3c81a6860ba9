"""Players that sit at one side of many games, each game from its start."""

from typing import Protocol

import numpy as np

from moba_core.spec import GameSpec


class Player(Protocol):
    def reset(self, games: np.ndarray, seeds: np.ndarray) -> None:
        """Forget the games at these indices: new ones begin there."""

    def act(self, frames: np.ndarray, games: np.ndarray) -> np.ndarray:
        """Actions [len(games), head] for the frames of the games at these indices."""


class RandomPlayer:
    """Draws each head evenly from its legal choices."""

    def __init__(self, spec: GameSpec, seeds: np.ndarray) -> None:
        self._spec = spec
        self._rng = np.random.default_rng(seeds)

    def reset(self, games: np.ndarray, seeds: np.ndarray) -> None:
        self._rng = np.random.default_rng(seeds)

    def act(self, frames: np.ndarray, games: np.ndarray) -> np.ndarray:
        choices: list[np.ndarray] = []
        for head in self._spec.heads:
            mask = frames["masks"][head.name]
            if head.mask_per_button:
                mask = mask[np.arange(len(mask)), choices[0]]
            choices.append((mask + self._rng.random(mask.shape)).argmax(axis=1))
        return np.stack(choices, axis=1)

"""The interface between a game and whatever plays it."""

from typing import Protocol

import numpy as np

from game_env.players import Player
from moba_core.spec import GameSpec


class Games(Protocol):
    """Many games of one kind, stepped in one call. The arrays are overwritten in place.

    A finished game keeps its last frames and earns nothing until it is reset.
    """

    spec: GameSpec
    frames: np.ndarray  # spec.frame_dtype [game, agent]
    rewards: np.ndarray  # float32 [game, agent]
    finished: np.ndarray  # bool [game]
    outcomes: np.ndarray  # int8 [game, agent]: 1 won, -1 lost, 0 drawn or still playing

    def reset(self, games: np.ndarray, seeds: np.ndarray) -> None:
        """Start the games at these indices anew, each from its seed."""

    def step(self, actions: np.ndarray) -> None:
        """Play one decision. `actions` is integer [game, agent, head]."""

    def figures(self, game: int) -> dict[str, float]:
        """What is worth plotting about a game so far, such as its reward terms."""

    def scripted(self, name: str, seeds: np.ndarray) -> Player:
        """One of the game's own players. It counts each agent of each game as a game."""

    def known_to(self, spec: GameSpec) -> np.ndarray:
        """bool [game, agent]: whether a model with this spec was trained for that agent's part."""

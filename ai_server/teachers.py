"""Models that say what they would have done in the learner's place."""

from collections.abc import Sequence

import numpy as np

from ai_server.agent import ModelPlayer
from ai_server.inference import Model
from game_env.batched import Games
from moba_core.rollout import rows_of


class Teachers:
    """Each agent has the first teacher that knows its part, and that one follows its whole game."""

    def __init__(
        self, models: Sequence[Model], games: Games, temperature: float, rng: np.random.Generator
    ) -> None:
        self._models, self._games, self._rng = models, games, rng
        agents = games.frames.size
        self._players = [
            ModelPlayer(model, rng.integers(2**63, size=agents), temperature) for model in models
        ]
        self._pupils = [np.arange(0) for _ in models]
        self._advice = np.zeros((agents, len(games.spec.heads)), np.int16)
        self._advised = np.zeros(agents, bool)

    def start(self, starting: np.ndarray, learning: np.ndarray) -> None:
        """The agents at the indices `starting` have new games. `learning` is bool [agent]."""
        untaught = learning.copy()
        for index, (model, player) in enumerate(zip(self._models, self._players, strict=True)):
            player.reset(starting, self._rng.integers(2**63, size=len(starting)))
            pupils = untaught & self._games.known_to(model.info.spec).ravel()
            self._pupils[index], untaught = np.flatnonzero(pupils), untaught & ~pupils
        self._advised = learning & ~untaught

    def advise(self, frames: np.ndarray) -> dict[str, np.ndarray]:
        """A step's extra fields, for frames [agent]."""
        for player, pupils in zip(self._players, self._pupils, strict=True):
            if len(pupils):
                self._advice[pupils] = player.act(rows_of(frames, pupils), pupils)
        return {"advice": self._advice, "advised": self._advised}

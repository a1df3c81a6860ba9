"""What a model made of each decision: its value, its buttons' chances and its attention."""

import numpy as np

from ai_server.inference import Brain
from game_env.moba.game import MobaGames
from game_env.moba.state import BUTTONS, NOBODY, SELF, UNITS

MASKED = -1
MIND = np.dtype(
    [
        ("value", "<f2"),
        ("buttons", "<f2", len(BUTTONS)),  # probabilities, or MASKED; all 0 if it is no model
        # Each enemy unit's chance of being the target, and then the hero's own, given that the
        # button is one that takes a target.
        ("attention", "<f2", UNITS + 1),
    ]
)


class MindReader:
    """Follows a model that sits at `sides` of `rows` in a batch of games, from their start."""

    def __init__(
        self, model: Brain, rows: np.ndarray, sides: np.ndarray, seeds: np.ndarray
    ) -> None:
        self._model, self.seats = model, (rows, sides)
        self._state = model.opening(seeds)
        self._takes_target = model.info.spec.used_heads()[-1]

    def read(self, games: MobaGames) -> np.ndarray:
        """MIND [seat]. Call it once before each step."""
        frames = games.frames[self.seats]
        # A model returns only its own choice's probability, so make it choose each legal button.
        seat, button = np.nonzero(frames["masks"]["button"])
        noise = np.eye(games.spec.choices, dtype=np.float32)[button]
        decision = self._model.run(frames[seat], self._state[seat], self._model.temperature, noise)
        chances = np.exp(decision.log_probs[:, 0]) * (decision.actions[:, 0] == button)
        self._state[seat] = decision.state

        minds = np.zeros(len(frames), MIND)
        minds["value"][seat], minds["buttons"] = decision.value, MASKED
        minds["buttons"][seat, button] = chances
        targets = games.state["sides"]["targets"][self.seats][seat]
        weights = decision.attention * (chances * self._takes_target[button])[:, None]
        attention = np.zeros(minds["attention"].shape)
        units = np.where(targets == SELF, UNITS, targets)
        np.add.at(attention, (seat[:, None], units), weights * (targets != NOBODY))
        minds["attention"] = attention / attention.sum(axis=1, keepdims=True).clip(1e-30)
        return minds

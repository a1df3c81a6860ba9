"""A league as one player."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ai_server.inference import Brain, Decision, Model
from moba_core.players import sources
from moba_core.rollout import rows_of
from moba_core.spec import GameSpec


class Mixture(Brain):
    """It draws one model for each game. The state's first column says which."""

    def __init__(self, models: Sequence[Model], chances: Sequence[float]) -> None:
        self._models, self._chances = models, chances
        self.info, self.temperature = models[0].info, models[0].temperature
        self._width = 1 + max(model.info.state_width for model in models)

    def require(self, spec: GameSpec) -> None:
        for model in self._models:
            model.require(spec)

    def opening(self, seeds: np.ndarray) -> np.ndarray:
        state = np.zeros((len(seeds), self._width), np.float32)
        draws = (np.random.default_rng(seed) for seed in seeds.tolist())
        state[:, 0] = [rng.choice(len(self._models), p=self._chances) for rng in draws]
        return state

    def run(
        self, frames: np.ndarray, state: np.ndarray, temperature: float, noise: np.ndarray
    ) -> Decision:
        teams, parts = [], []
        for number, model in enumerate(self._models):
            if len(rows := np.flatnonzero(state[:, 0] == number)):
                after, own = state[rows], slice(1, 1 + model.info.state_width)
                part = model.run(rows_of(frames, rows), after[:, own], temperature, noise[rows])
                after[:, own] = part.state
                teams.append(rows)
                parts.append(part._replace(state=after))
        order = np.argsort(np.concatenate(teams))
        return Decision(*(np.concatenate(x)[order] for x in zip(*parts, strict=True)))


def load_player(player: str | Path) -> Brain:
    """As `Model.load` does, but of a league all that it draws from."""
    found = sources(player)
    models = [Model.read(source) for source in found]
    return models[0] if len(models) == 1 else Mixture(models, [s.chance for s in found])

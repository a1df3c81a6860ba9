"""Choosing each game's opponent: the latest model, or a past one."""

from collections.abc import Callable, Sequence

import numpy as np

from ai_server.inference import Model

LATEST = -1


class Opponents:
    """A game keeps its opponent to the end.

    Each loaded model costs an inference call per step, so games that start close together share
    one draw from the past models.
    """

    def __init__(
        self,
        games: int,
        past_share: float,
        load: Callable[[bytes], Model | None],
        rng: np.random.Generator,
    ) -> None:
        self._past_share, self._load, self._rng = past_share, load, rng
        self._games_per_draw = max(round(2 * games * past_share), 1)
        self._games_left = 0
        self._draw = LATEST
        self.of_game = np.full(games, LATEST)
        """A key of `models`, or LATEST."""
        self.models: dict[int, Model] = {}

    def assign(self, games: np.ndarray, past: Sequence[bytes]) -> None:
        """Choose opponents for games that are starting."""
        self.of_game[games] = LATEST
        for game in games[self._rng.random(len(games)) < self._past_share]:
            if not self._games_left and past:
                self._open(past[int(self._rng.integers(len(past)))])
            if self._games_left:
                self.of_game[game] = self._draw
                self._games_left -= 1
        for draw in self.models.keys() - {self._draw, *self.of_game.tolist()}:
            del self.models[draw]

    def _open(self, digest: bytes) -> None:
        if model := self._load(digest):
            self._draw += 1
            self.models[self._draw] = model
            self._games_left = self._games_per_draw

"""Each game's opponent: the latest model, or one that the catalog offers."""

from collections.abc import Callable, Sequence

import numpy as np

from game_env.players import Player
from moba_core.transport.messages_pb2 import Opponent

LATEST = 0


class Opponents:
    """A game keeps its opponent to the end.

    Each one in play costs an inference call per step, so `games_per_draw` games that start close
    together share one draw.
    """

    def __init__(
        self,
        games: int,
        games_per_draw: int,
        seat: Callable[[Opponent], Player | None],
        rng: np.random.Generator,
    ) -> None:
        self._games_per_draw, self._seat, self._rng = games_per_draw, seat, rng
        self._games_left = 0
        self._drawn = LATEST
        self.of_game = np.full(games, LATEST)
        """A key of `players`, or LATEST."""
        self.players: dict[int, Player] = {}

    def assign(self, games: np.ndarray, offered: Sequence[Opponent]) -> None:
        """Choose opponents for games that are starting."""
        self.of_game[games] = LATEST
        chances = np.array([opponent.chance for opponent in offered])
        for game in games[self._rng.random(len(games)) < chances.sum()]:
            if not self._games_left:
                self._open(offered[self._rng.choice(len(offered), p=chances / chances.sum())])
            if self._games_left:
                self.of_game[game] = self._drawn
                self._games_left -= 1
        for tag in self.players.keys() - {self._drawn, *self.of_game.tolist()}:
            del self.players[tag]

    def _open(self, opponent: Opponent) -> None:
        if player := self.players.get(opponent.tag) or self._seat(opponent):
            self.players[opponent.tag] = player
            self._drawn, self._games_left = opponent.tag, self._games_per_draw

"""A scripted player for one side of many games."""

from collections.abc import Callable
from functools import partial

import numpy as np

from game_env.compiled import kernel
from game_env.moba.bots.senses import MIND
from game_env.moba.bots.styles import STYLES
from game_env.moba.bots.tactics import decide
from game_env.moba.spec import NAMED_FRAME, SPEC
from game_env.players import Player, RandomPlayer

SCRIPTED = ("random", *(f"bot:{level}" for level in STYLES))

type Seat = Callable[[np.ndarray, np.ndarray, np.ndarray], Player]
"""Makes a player from the rules, its hero in each game and a seed for each game."""


class Bot:
    """Plays one game per seed, from its start.

    `rules` is `MobaGames.rules`, and `heroes` has the number of its hero in each game. A reset
    reads it again.
    """

    def __init__(self, level: str, rules: np.ndarray, heroes: np.ndarray, seeds: np.ndarray):
        self._styles, self._rules, self._heroes = STYLES[level], rules, heroes
        self.minds = np.zeros(len(seeds), MIND)
        self._actions = np.zeros((len(seeds), len(SPEC.heads)), np.int16)
        self.reset(np.arange(len(seeds)), seeds)

    def reset(self, games: np.ndarray, seeds: np.ndarray) -> None:
        minds = np.zeros(len(games), MIND)
        minds["random"], minds["kit"] = seeds, 2 * self._heroes[games]
        minds["style"] = self._styles[self._rules[0]["kits"]["role"][minds["kit"]]]
        self.minds[games], self._actions[games] = minds, 0

    def act(self, frames: np.ndarray, games: np.ndarray) -> np.ndarray:
        """Actions [len(games), head] for the frames of the games at these indices."""
        named = np.ascontiguousarray(frames).view(NAMED_FRAME)
        _decide_all(self._actions, named, games, self.minds, self._rules)
        return self._actions[games]


def scripted_seat(name: str) -> Seat | None:
    """What seats `random` or `bot:LEVEL`; None for any other name."""
    name = name.strip().lower()
    if name == "random":
        return lambda _rules, _heroes, seeds: RandomPlayer(SPEC, seeds)
    return partial(Bot, name.removeprefix("bot:")) if name in SCRIPTED else None


@kernel
def _decide_all(
    actions: np.ndarray, frames: np.ndarray, games: np.ndarray, minds: np.ndarray, rules: np.ndarray
) -> None:
    for row, g in enumerate(games):
        decide(actions[g], frames[row], minds[g], rules[0])

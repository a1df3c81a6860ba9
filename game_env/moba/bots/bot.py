"""A scripted player for one side of many games."""

import numpy as np

from game_env.compiled import kernel
from game_env.moba.bots.senses import MIND
from game_env.moba.bots.styles import Style
from game_env.moba.bots.tactics import decide
from game_env.moba.schema import Hero, Map, load_map
from game_env.moba.spec import NAMED_FRAME, SPEC
from game_env.moba.tables import build_rules


class Bot:
    """Plays one game per seed, from its start."""

    def __init__(self, style: Style, hero: Hero, seeds: np.ndarray, lane: Map | None = None):
        self._style = style
        self._rules = build_rules([hero, hero], lane or load_map())
        self._minds = np.zeros(len(seeds), MIND)
        self._minds["random"] = seeds
        self._actions = np.zeros((len(seeds), len(SPEC.heads)), np.int16)

    def act(self, frames: np.ndarray, games: np.ndarray) -> np.ndarray:
        """Actions [len(games), head] for the frames of the games at these indices."""
        named = np.ascontiguousarray(frames).view(NAMED_FRAME)
        _decide_all(self._actions, named, games, self._minds, self._style, self._rules)
        return self._actions[games]


@kernel
def _decide_all(
    actions: np.ndarray,
    frames: np.ndarray,
    games: np.ndarray,
    minds: np.ndarray,
    style: Style,
    rules: np.ndarray,
) -> None:
    for row, g in enumerate(games):
        decide(actions[g], frames[row], minds[g], style, rules[0], rules[0].kits[0])

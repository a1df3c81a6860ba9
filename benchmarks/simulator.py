"""Hero-steps per CPU-second of the laptop preset's simulator, with observations and masks.

Two hard bots play whole games, which restart as they end. Only `step` and `reset` are timed.

python benchmarks/simulator.py [section.key=value ...]
"""

import sys
import time

import numpy as np

from game_env.moba.bots.bot import Bot
from game_env.moba.game import training_games
from moba_core.config import load_config
from moba_core.rollout import opaque

DECISIONS = 3000


def measure(settings: list[str], seed: int, decisions: int) -> float:
    config = load_config(settings=settings)
    games, rng = training_games(config), np.random.default_rng(seed)
    count = config.actor.games
    bots = Bot("hard", games.rules, games.heroes.ravel(), rng.integers(2**63, size=2 * count))
    agents, seconds = np.arange(2 * count), 0.0
    for _ in range(decisions):
        began = time.process_time()
        if len(over := np.flatnonzero(games.finished)):
            games.reset(over, rng.integers(2**63, size=len(over)))
        seconds += time.process_time() - began
        bots.reset(
            fresh := agents.reshape(count, 2)[over].ravel(), rng.integers(2**63, size=len(fresh))
        )
        actions = bots.act(opaque(games.frames).ravel(), agents).reshape(count, 2, -1)
        began = time.process_time()
        games.step(actions)
        seconds += time.process_time() - began
    return 2 * count * decisions / seconds


if __name__ == "__main__":
    measure(sys.argv[1:], 0, 1)  # compiles
    print(round(measure(sys.argv[1:], 1, DECISIONS)))

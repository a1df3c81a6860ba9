"""Agent-steps per CPU-second of PufferLib's MOBA, with observations, under random actions."""

import time

import numpy as np
from pufferlib.ocean.moba.moba import Moba

GAMES, WARM_UP, STEPS = 128, 1000, 3000  # the warm-up fills its cache of paths

if __name__ == "__main__":
    games = Moba(GAMES, script_opponents=False)  # so that all ten heroes count as agents
    games.reset()
    sizes = games.single_action_space.nvec
    actions = np.random.default_rng(0).integers(sizes, size=(256, games.num_agents, len(sizes)))
    for step in range(WARM_UP + STEPS):
        if step == WARM_UP:
            began = time.process_time()
        games.step(actions[step % len(actions)])
    print(games.num_agents * STEPS / (time.process_time() - began))

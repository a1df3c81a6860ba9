"""Train with your own reward function. Without this script:

moba train --set reward.function=examples/custom_reward.py:bloodthirsty
"""

import numpy as np

from game_env.moba.rewards import Step
from moba_app.launch.status import read_status
from moba_app.launch.training import train
from moba_core.config import load_config


def bloodthirsty(step: Step) -> np.ndarray:
    """The usual reward, more for kills, and a little for keeping the enemy in reach."""
    in_reach = step.frames["enemy_hero"]["in_reach"][..., 0]
    return step.rewards + 2 * step.gains["kill"] + 0.001 * in_reach


if __name__ == "__main__":
    run = train(load_config("smoke", settings=[f"reward.function={__file__}:bloodthirsty"]))
    print(f"trained on {read_status(run).samples:,} samples, in {run}")

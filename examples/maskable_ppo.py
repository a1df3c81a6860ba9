"""Train sb3-contrib's MaskablePPO on Moba1v1-v0, then let it play a game.

pip install sb3-contrib
python examples/maskable_ppo.py [STEPS]
"""

import sys

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import game_env  # noqa: F401  (registers Moba1v1-v0)

if __name__ == "__main__":
    torch.set_num_threads(1)  # more only slow a network this small
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else 4096
    envs = make_vec_env("Moba1v1-v0", 16, seed=0, env_kwargs={"opponent": "bot:easy"})
    model = MaskablePPO("MultiInputPolicy", envs, n_steps=128, batch_size=512, n_epochs=3, seed=0)
    model.learn(steps)

    env = gymnasium.make("Moba1v1-v0", opponent="bot:easy")
    (observation, info), over, total = env.reset(seed=1), False, 0.0
    while not over:
        masks = env.get_wrapper_attr("action_masks")()
        action, _ = model.predict(observation, action_masks=masks)
        observation, reward, over, _, info = env.step(action)
        total += reward
    print(f"after {model.num_timesteps:,} steps: return {total:.1f}, outcome {info['outcome']}")

"""Train moba, give sb3-contrib's MaskablePPO five times that CPU time, and let the two play.

python benchmarks/peers/maskable_ppo_match.py [SAMPLES]

MaskablePPO gets the vector environment, random starts and `bot:normal` to play against.
"""

import sys
import tempfile
import time

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import ConvertCallback
from stable_baselines3.common.vec_env import VecEnv

from game_env.adapters.observations import Observations
from game_env.moba.spec import SPEC
from moba_app.arena.entrants import Entrant, find_entrant
from moba_app.arena.match import play_match
from moba_app.launch.status import read_status
from moba_app.launch.training import train
from moba_core.config import load_config

TIME_FACTOR, GAMES, SEED = 5, 400, 3


class Vectorised(VecEnv):
    def __init__(self, count):
        self.envs = envs = gymnasium.make_vec("Moba1v1-v0", count, random_starts=0.5)
        super().__init__(count, envs.single_observation_space, envs.single_action_space)

    def reset(self):
        return self.envs.reset(seed=SEED)[0]

    def step_async(self, actions):
        self.result = self.envs.step(actions)

    def step_wait(self):
        return *self.result[:3], [{} for _ in range(self.num_envs)]

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name)] * self.num_envs

    def env_method(self, name, *_, **__):
        return getattr(self.envs, name)()

    set_attr = env_is_wrapped = close = None  # MaskablePPO calls none of them


class Peer:
    def __init__(self, model):
        self.model, self.observations = model, Observations(SPEC)

    def reset(self, games, seeds):
        pass

    def act(self, frames, games):
        masks = self.observations.flat_masks(frames)
        return self.model.predict(self.observations.to_dict(frames), action_masks=masks)[0]


def train_peer(seconds):
    torch.set_num_threads(1)
    model = MaskablePPO(
        "MultiInputPolicy", Vectorised(128), n_steps=64, batch_size=1024, n_epochs=3, seed=SEED
    )
    deadline = time.process_time() + seconds
    return model.learn(10**12, ConvertCallback(lambda *_: time.process_time() < deadline))


if __name__ == "__main__":
    samples = sys.argv[1] if len(sys.argv) > 1 else 5_000_000
    with tempfile.TemporaryDirectory() as out:
        run = train(load_config(settings=[f"run.samples={samples}", f"run.seed={SEED}"]), out)
        ours, seconds = find_entrant(run), read_status(run).cpu_seconds
    model = train_peer(TIME_FACTOR * seconds)
    print(f"moba: {seconds:.0f} CPU-seconds. MaskablePPO: {model.num_timesteps:,} steps.")
    peer, bot = Entrant("MaskablePPO", lambda *_: Peer(model)), find_entrant("bot:normal")
    for pair in ((ours, peer), (ours, bot), (peer, bot)):
        score = play_match(pair, ours.setup, GAMES, seed=1)
        print(
            pair[0].name.replace(out, "moba"), "over", pair[1].name, score.win_rate, score.interval
        )

"""Sample Factory's trained samples per CPU-second, in its serial, batched mode, on a free game."""

import tempfile
import time

import gymnasium as gym
import numpy as np
import torch
from sample_factory.cfg.arguments import parse_full_cfg, parse_sf_args
from sample_factory.envs.env_utils import register_env
from sample_factory.train import run_rl
from terms import ENCODER, GAME_STEPS, report, terms

OPTIONS = f"""
    --env=free --device=cpu --serial_mode=True --batched_sampling=True --async_rl=False
    --num_workers=1 --num_envs_per_worker=1 --worker_num_splits=1 --normalize_input=False
    --use_rnn=True --rnn_type=lstm --rnn_size={terms.lstm} --nonlinearity=relu
    --encoder_mlp_layers {ENCODER} {terms.lstm}
    --rollout={terms.sequence} --recurrence={terms.sequence} --batch_size={terms.batch}
    --num_batches_per_epoch={terms.agents * terms.sequence // terms.batch}
    --num_epochs={terms.passes} --train_for_env_steps={terms.samples}
"""
marks = []


class FreeGame(gym.Env):
    num_agents = terms.agents
    observation_space = gym.spaces.Dict(obs=gym.spaces.Box(-1, 1, (terms.observation,), np.float32))
    action_space = gym.spaces.Tuple([gym.spaces.Discrete(size) for size in terms.heads])

    def __init__(self, *_, **__):
        self._observation = {"obs": torch.rand(terms.agents, terms.observation)}
        self._rewards = torch.randn(terms.agents)
        endings = torch.eye(GAME_STEPS, terms.agents, dtype=torch.bool)
        self._endings = endings[torch.randperm(GAME_STEPS)]
        self._never = torch.zeros(terms.agents, dtype=torch.bool)

    def reset(self, **_):
        return self._observation, {}

    def step(self, _):
        marks.append(time.process_time())
        ended = self._endings[len(marks) % GAME_STEPS]
        return self._observation, self._rewards, ended, self._never, {}


if __name__ == "__main__":
    register_env("free", FreeGame)
    with tempfile.TemporaryDirectory() as out:
        options = [*OPTIONS.split(), f"--train_dir={out}"]
        run_rl(parse_full_cfg(parse_sf_args(options)[0], options))
    report(marks)

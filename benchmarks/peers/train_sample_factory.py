"""Sample Factory's trained samples per CPU-second, to set beside `pipeline.py`.

It needs a venv of its own, with older versions, because it wants numpy 1 and `torch.jit.script`:

    python3.11 -m venv peer && peer/bin/pip install torch==2.13.0 sample-factory==2.1.1
    peer/bin/python benchmarks/sample_factory_peer.py

It gets its fastest mode, a game that costs nothing, and the laptop preset's observation size,
heads, LSTM, parameter count, batch and single pass over each sample. It computes in fp32.
"""

import tempfile
import time
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from sample_factory.cfg.arguments import parse_full_cfg, parse_sf_args
from sample_factory.envs.env_utils import register_env
from sample_factory.train import run_rl

AGENTS, OBSERVATION, HEADS = 256, 485, (8, 5, 5, 7, 7, 10)
GAME_STEPS = 1500
WARM_UP, SAMPLES = 200_000, 1_500_000
OPTIONS = f"""
    --env=free --device=cpu --serial_mode=True --batched_sampling=True --async_rl=False
    --num_workers=1 --num_envs_per_worker=1 --worker_num_splits=1 --normalize_input=False
    --use_rnn=True --rnn_type=lstm --rnn_size=128 --encoder_mlp_layers 56 128 --nonlinearity=relu
    --rollout=16 --recurrence=16 --batch_size=4096 --num_batches_per_epoch=1 --num_epochs=1
    --train_for_env_steps={SAMPLES}
"""
marks: list[float] = []  # CPU time at each step of the game


class FreeGame(gym.Env):
    num_agents = AGENTS
    observation_space = gym.spaces.Dict(obs=gym.spaces.Box(-1, 1, (OBSERVATION,), np.float32))
    action_space = gym.spaces.Tuple([gym.spaces.Discrete(size) for size in HEADS])

    def __init__(self, *_: Any, **__: Any) -> None:
        self._observation = {"obs": torch.rand(AGENTS, OBSERVATION)}
        self._rewards = torch.randn(AGENTS)
        self._endings = torch.eye(GAME_STEPS, AGENTS, dtype=torch.bool)[torch.randperm(GAME_STEPS)]
        self._never = torch.zeros(AGENTS, dtype=torch.bool)

    def reset(self, **_: Any) -> tuple[Any, ...]:
        return self._observation, {}

    def step(self, _: Any) -> tuple[Any, ...]:
        marks.append(time.process_time())
        ended = self._endings[len(marks) % GAME_STEPS]
        return self._observation, self._rewards, ended, self._never, {}


def main() -> None:
    torch.set_num_threads(1)
    register_env("free", FreeGame)
    with tempfile.TemporaryDirectory() as out:
        options = [*OPTIONS.split(), f"--train_dir={out}"]
        run_rl(parse_full_cfg(parse_sf_args(options)[0], options))
    timed = marks[WARM_UP // AGENTS :]
    print(f"{AGENTS * (len(timed) - 1) / (timed[-1] - timed[0]):,.0f} samples per CPU-second")


if __name__ == "__main__":
    main()

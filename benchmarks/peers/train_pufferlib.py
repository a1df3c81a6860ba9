"""PufferLib's trained samples per CPU-second, in one process and with Adam, on a free game."""

import sys
import time

import gymnasium as gym
import numpy as np
import pufferlib
from pufferlib import models, pufferl
from terms import ENCODER, report, terms
from torch import nn

marks = []


class FreeGame(pufferlib.PufferEnv):
    single_observation_space = gym.spaces.Box(-1, 1, (terms.observation,), np.float32)
    single_action_space = gym.spaces.MultiDiscrete(terms.heads)
    num_agents = agents_per_batch = terms.agents

    def reset(self, seed=None):
        rng = np.random.default_rng(0)
        self.observations[:] = rng.random(self.observations.shape)
        self.rewards[:] = rng.normal(size=self.num_agents)
        return self.observations, []

    def step(self, actions):
        marks.append(time.process_time())
        return self.observations, self.rewards, self.terminals, self.truncations, []


if __name__ == "__main__":
    del sys.argv[1:]  # PufferLib reads them
    config = pufferl.load_config("default")["train"] | {
        "env": "free",
        "device": "cpu",
        "optimizer": "adam",
        "use_rnn": True,
        "bptt_horizon": terms.sequence,
        "minibatch_size": terms.batch,
        "update_epochs": terms.passes,
        "total_timesteps": terms.samples,
        "checkpoint_interval": terms.samples,
    }
    game = FreeGame()
    policy = models.Default(game, terms.lstm)
    policy.encoder = nn.Sequential(
        nn.Linear(terms.observation, ENCODER), nn.ReLU(), nn.Linear(ENCODER, terms.lstm), nn.ReLU()
    )
    pufferl.PuffeRL.print_dashboard = lambda *_, **__: None
    trainer = pufferl.PuffeRL(config, game, models.LSTMWrapper(game, policy, *[terms.lstm] * 2))
    while trainer.global_step < terms.samples:
        trainer.evaluate()
        trainer.train()
    trainer.utilization.stop()
    report(marks)

"""What a spawned learner runs in the allreduce test."""

from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
import pytest
import torch

from game_env.moba.spec import SPEC
from rl_learner.allreduce import Meeting, TorchAllreduce
from rl_learner.hardware import choose_device
from rl_learner.learner import Learner

needs_horovod = pytest.mark.skipif(not find_spec("horovod"), reason="needs make horovod")


class Step(NamedTuple):
    weights: np.ndarray
    gradient: np.ndarray
    samples: int
    skipped: int


def train_weights(config, allreduce, batches):
    device = choose_device(config.learner, allreduce.rank)
    learner, steps = Learner(SPEC, config, allreduce, device), []
    for batch in batches:
        learner.update(batch)
        weights = torch.cat([p.detach().flatten() for p in learner.parameters]).cpu()
        gradient = torch.cat([p.grad.flatten() for p in learner.parameters]).cpu()
        steps.append(Step(weights.numpy(), gradient.numpy(), learner.samples, learner.skipped))
    return steps


def train_rank(config, rank, learners, folder, batches):
    meeting = Meeting(rank, learners, folder)
    if config.learner.allreduce == "horovod":
        from rl_learner.horovod_allreduce import HorovodAllreduce

        allreduce = HorovodAllreduce(meeting)
    else:
        allreduce = TorchAllreduce(meeting, choose_device(config.learner, rank))
    return train_weights(config, allreduce, batches)

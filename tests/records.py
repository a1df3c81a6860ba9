"""Small, recognisable rollouts for the tests of the wire, dispatch and the pool."""

import time

import numpy as np

from memory_pool.ring import PoolWriter, Ring
from moba_core.rollout import Ending, Layout
from moba_core.settings import NetworkConfig
from tests.toys import Recall

LAYOUT = Layout(Recall.spec, NetworkConfig(lstm_width=64, sequence_steps=4))


def rollout(tag, sequences=1, update=0):
    """Its first and last numbers are both `tag`, so that a torn copy shows."""
    batch = np.zeros(sequences, LAYOUT.dtype)
    batch["length"], batch["updates"] = LAYOUT.steps, update
    batch["log_probs"] = batch["rewards"] = batch["temperature"] = tag
    batch["ending"][-1] = Ending.CUT
    return batch


def tags(batch):
    return batch["temperature"].astype(int).tolist()


def flood(plan, buffer):
    """Write into a pool in bursts, room or no room. Without pauses no draw would get through."""
    writer = PoolWriter(Ring(plan, buffer))
    for tag in range(1, 2_000_000):
        writer.put(rollout(tag, 8))
        if tag % 100 == 0:
            time.sleep(0.001)

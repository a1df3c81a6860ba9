"""One learner's samples a second, fed from a pool that never runs dry.

python benchmarks/learner.py PRESET BATCH...

The pool holds real rollouts, and may reuse them without limit. Drawing is part of the time.
"""

import sys
import time

import numpy as np

from ai_server.actor import Actor
from game_env.moba.game import training_games
from memory_pool.reader import PoolReader
from memory_pool.ring import PoolPlan, PoolWriter, Ring
from moba_app.launch.machine import keep_freed_memory
from moba_core.config import load_config
from moba_core.run_folder import RunFolder
from moba_core.transport.wire import to_samples
from rl_learner.hardware import choose_device
from rl_learner.learner import Learner
from rl_learner.publisher import Publisher, Release

ROUNDS, SECONDS, MESSAGES = 3, 3, 4
REUSE = ["pool.max_reuse=1000000", "pool.max_staleness=1000000", "learner.learning_rate=1e-7"]


def real_messages(config):
    games = training_games(config)
    learner = Learner(games.spec, config)
    publisher = Publisher(learner, RunFolder(None), print)
    actor = Actor(games, config, 0, publisher.shelf.get)
    actor.adopt(publisher.publish(Release.of(learner, snapshot=False)))
    played = [to_samples(actor.play(), actor.layout) for _ in range(3 * MESSAGES)]
    return games.spec, played[-MESSAGES:]


def rates(spec, config, messages):
    learner = Learner(spec, config, device=choose_device(config.learner))
    plan = PoolPlan.of(config, learner.layout)
    ring = Ring(plan, bytearray(plan.dtype.itemsize))
    writer, reader = PoolWriter(ring), PoolReader(ring, config.pool)
    while ring.written[0] < plan.backlog:
        writer.receive(messages[ring.written[0] % MESSAGES])
    for _ in range(1 + ROUNDS):
        steps, began = 0, time.perf_counter()
        while time.perf_counter() < began + SECONDS:
            steps += learner.update(*reader.draw(learner.version))["steps"]
        yield steps / (time.perf_counter() - began)


if __name__ == "__main__":
    keep_freed_memory()
    preset, *batches = sys.argv[1:]
    config = load_config(preset, settings=REUSE)
    spec, messages = real_messages(config)
    for batch in batches:
        _, *found = rates(spec, config.changed(f"learner.batch_samples={batch}"), messages)
        low, median, high = np.percentile(found, (0, 50, 100)) / 1000
        print(
            f"batch {batch}: {median:.1f}k samples a second ({low:.1f} to {high:.1f})", flush=True
        )

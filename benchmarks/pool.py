"""The steps that one pool process takes in per CPU-second, from another host's encrypted socket.

python benchmarks/pool.py MODEL
"""

import socket
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
import zmq

from ai_server.actor import Actor
from game_env.moba.game import training_games
from memory_pool.ring import PoolPlan, Ring
from moba_app.launch.processes import SPAWN, Role
from moba_core.config import load_config
from moba_core.transport.addresses import Addresses, Host
from moba_core.transport.keys import Key
from moba_core.transport.messages_pb2 import Catalog, Hello
from moba_core.transport.sockets import Client
from moba_core.transport.wire import compress, to_samples

SECONDS, ROUNDS = 3, 3


def played(model):
    """Messages of real games in full swing, each with its number of steps."""
    config = load_config(settings=["actor.games=64", "actor.short_games_samples=0"])
    actor = Actor(training_games(config), config, 0, lambda _: model.read_bytes())
    actor.adopt(Catalog(latest=b"model"))
    batches = [actor.play() for _ in range(50)][20:]
    messages = [(compress(to_samples(b, actor.layout)), b["length"].sum()) for b in batches]
    return PoolPlan.of(config, actor.layout), messages


def rate(pool, sender, ring, messages):
    process, steps, end = psutil.Process(pool.pid), 0, time.monotonic() + SECONDS
    before = sum(process.cpu_times()[:2])
    while time.monotonic() < end:
        for message, count in messages:
            ring.settled[0] = ring.written[0]  # a learner that takes no time
            sender.send(message)
            assert sender.receive(10) is not None
            steps += count
    return steps / (sum(process.cpu_times()[:2]) - before)


if __name__ == "__main__":
    plan, messages = played(Path(sys.argv[1]))
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = Host(name="h", address="127.0.0.1", port=free.getsockname()[1] - 3, learners=1)
    buffer, key = SPAWN.RawArray("B", plan.dtype.itemsize), Key.new()
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        folder = Path(scratch)
        arguments = (plan, buffer, 0, Addresses(folder, host, (host,), key))
        pool = Role("pool", folder / "log", folder, "memory_pool.serve:serve", arguments)
        sender = Client(host.pool(0), key)
        try:
            sender.socket.poll(60_000, zmq.POLLOUT)
            sender.send(Hello())
            sender.receive(10)
            rates = [rate(pool, sender, Ring(plan, buffer), messages) for _ in range(ROUNDS)]
        finally:
            pool.kill()
    print(f"{statistics.median(rates):,.0f} ({min(rates):,.0f} to {max(rates):,.0f})")

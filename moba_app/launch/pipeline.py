"""Each role in its own process, on this host."""

import json
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from game_env.batched import Games
from memory_pool.ring import PoolPlan
from moba_app.launch.processes import SPAWN, Role
from moba_core.config import Config
from moba_core.errors import RunError
from moba_core.rollout import Layout
from moba_core.run_folder import RunFolder
from moba_core.spec import GameSpec
from moba_core.transport.messages_pb2 import Hello, Report, Stop
from moba_core.transport.sockets import Addresses, Server

POLL_SECONDS = 0.1
STOP_SECONDS = 120.0


def run_pipeline(
    spec: GameSpec,
    make_games: Callable[[Config], Games],
    config: Config,
    folder: RunFolder,
    report: Callable[[dict[str, Any]], None],
    should_stop: Callable[[], bool],
) -> None:
    with ExitStack() as cleanup:
        # Not under TMPDIR: a Unix socket's path is limited to about 100 bytes.
        sockets = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="moba-", dir="/tmp"))
        addresses = Addresses(Path(sockets))
        control = Server(addresses.control)
        cleanup.callback(control.close)

        def start(name: str, target: str, *arguments: Any) -> Role:
            role = Role(
                name, folder.log(name), addresses.folder, f"{target}.serve:serve", arguments
            )
            cleanup.callback(role.kill)
            return role

        plan = PoolPlan.of(config, Layout(spec, config.network))
        # Each is an mmap of a file that is already unlinked, so no kill can leave it behind.
        buffers = [SPAWN.RawArray("B", plan.dtype.itemsize) for _ in range(config.run.learners)]
        learners, others = [], [start("dispatch", "dispatch", config, addresses)]
        for rank, buffer in enumerate(buffers):
            arguments = (spec, config, rank, plan, buffer, folder, addresses)
            learners.append(start(f"learner-{rank}", "rl_learner", *arguments))
            others.append(start(f"pool-{rank}", "memory_pool", plan, buffer, addresses.pool(rank)))
        for index in range(config.run.ai_servers):
            arguments_of_server = (make_games, config, index, addresses.dispatch)
            others.append(start(f"ai-server-{index}", "ai_server", *arguments_of_server))
        _supervise(control, learners, others, report, should_stop)


def _supervise(
    control: Server,
    learners: list[Role],
    others: list[Role],
    report: Callable[[dict[str, Any]], None],
    should_stop: Callable[[], bool],
) -> None:
    """Pass on reports until the learners end. If a role dies, they are first asked to save."""
    to_stop: list[bytes] = []
    failure: Exception | None = None
    deadline = None
    while True:
        running = any(learner.alive for learner in learners)
        match control.receive(POLL_SECONDS):
            case (peer, Hello()):
                to_stop.append(peer)
            case (_, Report() as message):
                report(json.loads(message.json))
            case None if not running:
                break
        if lost := _first_failure(learners):
            raise failure or lost
        failure = failure or _first_failure(others)
        if failure or should_stop():
            deadline = deadline or time.monotonic() + STOP_SECONDS
            while to_stop:
                control.send(to_stop.pop(), Stop())
            if running and time.monotonic() > deadline:
                raise failure or RunError(f"the learners did not stop within {STOP_SECONDS:.0f} s")
    if failure:
        raise failure


def _first_failure(roles: list[Role]) -> Exception | None:
    return next(filter(None, (role.failure() for role in roles)), None)

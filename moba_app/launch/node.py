"""One host's roles: started as the head says, watched, and replaced when they die or hang."""

import json
import secrets
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from game_env.batched import Games
from memory_pool.ring import PoolPlan
from moba_app.launch.control import (
    MAX_CRASHES_IN_A_ROW,
    Failure,
    HeadState,
    Job,
    Kind,
    NodeState,
    RoleState,
)
from moba_app.launch.processes import SPAWN, Crash, Role
from moba_app.launch.vitals import Vitals
from moba_core.config import Config
from moba_core.errors import PeerLost, UserError
from moba_core.rollout import Layout
from moba_core.run_folder import RunFolder
from moba_core.spec import GameSpec
from moba_core.transport.addresses import Addresses, Host
from moba_core.transport.keys import Key
from moba_core.transport.messages_pb2 import Beat, Report, Sources, Stop
from moba_core.transport.sockets import Server

STEADY_SECONDS = 15.0  # a role that has worked for this long is not one that keeps crashing
BLAME_SECONDS = 2.0  # a learner that lost a peer keeps quiet, so that the cause is heard first

type MakeGames = Callable[[GameSpec, Config], Games]


@dataclass
class _Post:
    role: Role
    kind: Kind
    vitals: Vitals
    arguments: tuple[Any, ...]
    ended_seconds: float = 0.0


class Node:
    """Logs go to `folder`. On the head it is the run's, and the master learner writes there too."""

    def __init__(
        self,
        host: Host,
        key: Key | None,
        launch: str,
        job: Job,
        make_games: MakeGames,
        folder: RunFolder,
        report: Callable[[dict[str, Any]], None],
    ) -> None:
        self._job, self._folder, self._report = job, folder, report
        self._state = NodeState(host=host, launch=launch)
        self._posts: dict[str, _Post] = {}
        self._starts, self._crashes = Counter[str](), Counter[str]()
        self._sources: list[str] = []
        self.stopping = False
        """Set it to have the learners save and end."""
        config = job.config
        with ExitStack() as cleanup:
            # Not under TMPDIR: a Unix socket's path is limited to about 100 bytes.
            sockets = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="moba-", dir="/tmp"))
            self._addresses = addresses = Addresses(Path(sockets), host, job.learning, key)
            self._server = Server(addresses.local("node"))
            cleanup.callback(self._server.close, 0)
            cleanup.callback(self._kill)

            self._plan = plan = PoolPlan.of(config, Layout.of(job.spec, config))
            # Each is an mmap of a file that is already unlinked, so no kill can leave it behind.
            self._buffers = {
                rank: SPAWN.RawArray("B", plan.dtype.itemsize)
                for rank, (seated, _) in enumerate(addresses.seats)
                if seated.name == host.name
            }
            self._start("dispatch", "dispatch", config, addresses)
            for rank, buffer in self._buffers.items():
                self._start(f"pool-{rank}", "memory_pool", plan, buffer, rank, addresses)
            games = partial(make_games, job.spec)
            for index in range(host.ai_servers):
                self._start(f"ai-server-{index}", "ai_server", games, config, addresses)
            self.close = cleanup.pop_all().close

    @property
    def learning(self) -> bool:
        return self._state.learners == "running"

    def state(self) -> NodeState:
        roles = [
            RoleState(
                name=name,
                kind=post.kind,
                alive=post.role.alive and post.vitals.alive,
                restarts=self._starts[name] - 1,
                figures=post.vitals.figures() if post.role.alive else {},
            )
            for name, post in self._posts.items()
        ]
        return self._state.model_copy(update={"roles": roles})

    def obey(self, head: HeadState) -> None:
        self._sources, state = head.sources, self._state
        if head.restart == state.restart or not self._buffers:
            return
        self._kill("rl_learner")
        state.restart, state.learners, state.loss = head.restart, "none", ""
        if head.restart is not None and not self.stopping:
            state.learners = "running"
            for rank, buffer in self._buffers.items():
                what = (self._job.spec, self._job.config, self._plan, buffer)
                where = (rank, self._addresses, head.restart, None if rank else self._folder)
                self._start(f"learner-{rank}", "rl_learner", *what, *where)

    def turn(self, elapsed: float) -> None:
        """Hear the roles, and see to those that have failed."""
        learners = [post for post in self._posts.values() if post.kind == "rl_learner"]
        ended = not any(post.role.alive for post in learners)  # then their reports have been sent
        self._listen()
        for name, post in list(self._posts.items()):
            if (self.learning or post.kind != "rl_learner") and (
                failure := self._failure(post, elapsed)
            ):
                self._handle(name, post, failure)
        if self.learning and ended and not any(post.role.failure() for post in learners):
            self._listen(timeout=0.1)
            self._state.learners = "done"

    def _start(self, name: str, kind: Kind, *arguments: Any) -> None:
        # Each AI server, and each one's successor, plays other games.
        stream = (secrets.randbits(63),) if kind == "ai_server" else ()
        path, config = self._folder.log(name), self._job.config
        role = Role(name, path, self._addresses.folder, f"{kind}.serve:serve", arguments + stream)
        has_peers = kind == "rl_learner" and config.run.learners > 1
        vitals = Vitals(role.pid, config.run.patience_seconds, has_peers)
        self._posts[name] = _Post(role, kind, vitals, arguments)
        self._starts[name] += 1

    def _listen(self, timeout: float = 0) -> None:
        by_pid = {post.role.pid: post for post in self._posts.values()}
        while received := self._server.receive(timeout):
            timeout = 0
            match received:
                case (peer, Beat() as beat) if post := by_pid.get(beat.pid):
                    post.vitals.note(beat)
                    if post.kind == "dispatch":
                        self._server.send(peer, Sources(endpoints=self._sources))
                    elif post.kind == "rl_learner" and self.stopping:
                        self._server.send(peer, Stop())
                case (_, Report() as message):
                    self._report(json.loads(message.json))

    def _failure(self, post: _Post, elapsed: float) -> Exception | None:
        if post.role.alive:
            return Crash(f"{post.role.name} hung") if post.vitals.hangs(elapsed) else None
        failure = post.role.failure()
        post.ended_seconds += elapsed
        too_soon = isinstance(failure, PeerLost) and post.ended_seconds < BLAME_SECONDS
        return None if too_soon else failure

    def _handle(self, name: str, post: _Post, failure: Exception) -> None:
        post.role.kill()
        state, cause = self._state, str(failure)
        curable = isinstance(failure, Crash | PeerLost)
        if post.kind == "rl_learner":  # the head restarts them all together
            self._kill("rl_learner")
            state.learners, state.loss = "lost", cause
        elif curable and not state.failure:
            steady = post.vitals.worked_seconds > STEADY_SECONDS
            self._crashes[name] = 1 if steady else self._crashes[name] + 1
            if curable := self._crashes[name] < MAX_CRASHES_IN_A_ROW:
                self._report({"kind": "notice", "notice": f"{cause}; replacing it"})
                self._start(name, post.kind, *post.arguments)
            else:
                cause += f", {MAX_CRASHES_IN_A_ROW} times in a row"
        if not (curable or state.failure):
            state.failure = Failure(cause=cause, is_mistake=isinstance(failure, UserError))

    def _kill(self, only: Kind | None = None) -> None:
        for post in self._posts.values():
            if only in (None, post.kind):
                post.role.kill()

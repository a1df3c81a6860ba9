"""A host other than the head: it runs the head's job until the run ends."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from game_env.moba.game import games_of
from moba_app.launch.clock import turns
from moba_app.launch.cluster import Cluster
from moba_app.launch.control import HeadState, NodeState, software
from moba_app.launch.node import Node
from moba_app.launch.pipeline import STOP_SECONDS, TURN_SECONDS
from moba_app.launch.signals import interruption
from moba_core.errors import UserError
from moba_core.run_folder import RunFolder
from moba_core.transport.addresses import Host
from moba_core.transport.messages_pb2 import Orders, Pulse
from moba_core.transport.sockets import Client, Server, obstacle

PULSE_SECONDS = 0.5
EXPLAIN_SECONDS = 5.0


def join(
    cluster: Cluster,
    name: str,
    logs: str | Path,
    say: Callable[[str], object] = print,
    should_leave: Callable[[], bool] = lambda: False,
) -> None:
    """Serve as host `name`, with a log per role under `logs`. The head may start later.

    Ctrl-C, SIGTERM, SIGHUP and `should_leave` make this host leave. If it has learners, the head
    saves first.
    """
    host = cluster.own(name)
    cluster = cluster.teams[host.team]
    if host == cluster.head:
        raise UserError(f"{name!r} is the head: it trains, and the others join it")
    folder = RunFolder(Path(logs).expanduser())
    with ExitStack() as cleanup:
        # Nothing is sent to this port. Holding it keeps out a second node of this name.
        cleanup.enter_context(closing(Server(None, host.control, cluster.key)))
        folder.log("").parent.mkdir(parents=True, exist_ok=True)
        leaving = cleanup.enter_context(interruption())
        say(f"Serving as {host.name}. Ctrl-C leaves the run.")
        member = cleanup.enter_context(closing(_Member(cluster, host, folder, say)))
        member.serve(lambda: leaving.is_set() or should_leave())


class _Member:
    def __init__(
        self, cluster: Cluster, host: Host, folder: RunFolder, say: Callable[[str], object]
    ) -> None:
        self._cluster, self._host, self._folder, self._say = cluster, host, folder, say
        self._head, self._software = Client(cluster.head.control, cluster.key), software()
        self._node: Node | None = None
        self._pulse_due = self._silence = 0.0
        self._explained: str | None = None

    def serve(self, should_leave: Callable[[], bool]) -> None:
        waited = 0.0
        for elapsed in turns():
            if head := self._newest_orders():
                if not head.ended:
                    self._obey(head)
                elif head.more and not head.failure:
                    self._stand_by()
                else:
                    self._pulse(leaving=True, dismissed=True)
                    if head.failure:
                        raise head.failure.error()
                    self._say("the run has ended")
                    return
            self._explain_silence(elapsed)
            if self._node:
                self._node.stopping = should_leave()
                self._node.turn(elapsed)
            if should_leave():
                waited += elapsed
                if not (self._node and self._node.learning) or waited > STOP_SECONDS:
                    self._pulse(leaving=True)
                    return
            if time.monotonic() > self._pulse_due:
                self._pulse()
            time.sleep(TURN_SECONDS)

    def close(self) -> None:
        if self._node:
            self._node.close()
        self._head.close()

    def _newest_orders(self) -> HeadState | None:
        newest = None
        while isinstance(message := self._head.receive(), Orders):
            try:
                newest, self._silence = HeadState.model_validate_json(message.json), 0.0
            except ValidationError:
                raise UserError(
                    "the head's orders make no sense: it runs another version"
                ) from None
        return newest

    def _obey(self, head: HeadState) -> None:
        if head.job and head.launch != self._state().launch:
            self._say(
                f"joined {self._cluster.head.name}; logs are in {self._folder.log('').parent}"
            )
            if self._node:
                self._node.close()
            where = (self._host, self._cluster.key, head.launch)
            self._node = Node(*where, head.job, games_of, self._folder, self._note)
        if self._node and head.launch == self._state().launch:
            self._node.obey(head)

    def _stand_by(self) -> None:
        """Its roles stop, or their samples would reach the next run's pool."""
        if self._node:
            self._node.close()
        self._node = None
        self._pulse(leaving=True)

    def _note(self, row: dict[str, Any]) -> None:
        self._say(row["notice"])

    def _state(self) -> NodeState:
        return self._node.state() if self._node else NodeState(host=self._host)

    def _pulse(self, **flags: bool) -> None:
        self._pulse_due = time.monotonic() + PULSE_SECONDS
        state = self._state().model_copy(update=flags)
        self._head.send(Pulse(version=self._software, json=state.model_dump_json()))

    def _explain_silence(self, elapsed: float) -> None:
        if not self._silence:
            self._explained = None
        self._silence += elapsed
        if self._silence > EXPLAIN_SECONDS:
            self._silence = elapsed
            cause = obstacle(self._cluster.head.control, self._cluster.key, 0.5) or "it is busy"
            if cause != self._explained:
                self._explained = cause
                self._say(f"waiting for {self._cluster.head.name}: {cause}")

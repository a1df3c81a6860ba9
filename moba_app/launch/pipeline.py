"""The head of a run whose roles are processes: on this host alone, or on a cluster."""

import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from pydantic import ValidationError

from moba_app.launch.clock import turns
from moba_app.launch.cluster import Cluster
from moba_app.launch.control import Failure, HeadState, Job, NodeState, software
from moba_app.launch.coordinator import Coordinator
from moba_app.launch.node import MakeGames, Node
from moba_app.launch.overview import Overview
from moba_core.errors import RunError
from moba_core.run_folder import RunFolder
from moba_core.transport.messages_pb2 import Orders, Pulse
from moba_core.transport.sockets import Server
from moba_core.transport.wire import WireError

TURN_SECONDS = 0.1
DISMISS_SECONDS = 5.0
STOP_SECONDS = 120.0


class ControlPort:
    """Where the other hosts' nodes call in. If it is `lasting`, they stay from run to run."""

    def __init__(self, cluster: Cluster, lasting: bool = False) -> None:
        self.key, self._software = cluster.key, software()
        self._server = Server(None, cluster.head.control, cluster.key)
        self._lasting, self._staying = lasting, set[str]()

    def close(self) -> None:
        self._lasting = False
        self._dismiss(lambda: self._staying, None)
        self._server.close()

    def answer(self, coordinator: Coordinator | None) -> None:
        while received := self._server.receive():
            peer, pulse = received
            if not isinstance(pulse, Pulse):
                self._server.drops.note(WireError("not a pulse"))
            elif pulse.version != self._software:
                self._refuse(peer, f"the head runs {self._software}, and this host {pulse.version}")
            else:
                self._hear(peer, pulse, coordinator)

    def dismiss(self, coordinator: Coordinator) -> None:
        self._dismiss(lambda: len(coordinator.nodes) > 1, coordinator)

    def _dismiss(self, any_left: Callable[[], object], coordinator: Coordinator | None) -> None:
        """Go on answering until each has left: a closing socket may lose its last message."""
        deadline = time.monotonic() + DISMISS_SECONDS
        while any_left() and time.monotonic() < deadline:
            self.answer(coordinator)
            time.sleep(TURN_SECONDS)

    def _hear(self, peer: bytes, pulse: Pulse, coordinator: Coordinator | None) -> None:
        try:
            node = NodeState.model_validate_json(pulse.json)
        except ValidationError:
            self._server.drops.note(WireError("a damaged pulse"))
            return
        if not coordinator:
            if node.leaving and node.dismissed:
                self._staying.discard(node.host.name)
            self._send(peer, HeadState(launch="", ended=True))
        elif refusal := coordinator.refusal(node):
            self._refuse(peer, refusal)
        else:
            coordinator.hear(node)
            if self._lasting:
                self._staying.add(node.host.name)
            self._send(peer, coordinator.orders(node).model_copy(update={"more": self._lasting}))

    def _refuse(self, peer: bytes, cause: str) -> None:
        failure = Failure(cause=cause, is_mistake=True)
        self._send(peer, HeadState(launch="", ended=True, failure=failure))

    def _send(self, peer: bytes, head: HeadState) -> None:
        self._server.send(peer, Orders(json=head.model_dump_json()))


def run_pipeline(
    job: Job,
    make_games: MakeGames,
    folder: RunFolder,
    report: Callable[[dict[str, Any]], None],
    should_stop: Callable[[], bool],
    restart: int = 0,
    port: ControlPort | None = None,
) -> None:
    """Supervise until the learners are done. Whatever stops the run, they first try to save."""
    coordinator, overview = Coordinator(job, restart, report), Overview(folder, report)

    def note(row: dict[str, Any]) -> None:
        coordinator.note(row)
        report(row)

    key, waited = port.key if port else None, 0.0
    node = Node(job.learning[0], key, coordinator.launch, job, make_games, folder, note)
    with closing(node):
        for elapsed in turns():
            node.turn(elapsed)
            coordinator.hear(state := node.state())
            if port:
                port.answer(coordinator)
            if should_stop():
                coordinator.stop()
            coordinator.turn(elapsed)
            if coordinator.ended:
                break
            node.obey(coordinator.orders(state))
            node.stopping = coordinator.stopping
            overview.update(coordinator)
            waited += elapsed if coordinator.stopping else 0
            if waited > STOP_SECONDS:
                raise RunError(f"the learners did not stop within {STOP_SECONDS:.0f} s")
            time.sleep(TURN_SECONDS)
    if port:
        port.dismiss(coordinator)
    if coordinator.failure:
        raise coordinator.failure.error()

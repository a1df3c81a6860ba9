"""The head's decisions, without its sockets: who is there, and which learners should run."""

import secrets
from collections.abc import Callable
from typing import Any

from moba_app.launch.control import MAX_CRASHES_IN_A_ROW, Failure, HeadState, Job, NodeState

FAN_OUT = 3  # hosts that get each model from one host


def source_line(place: int) -> list[int]:
    """In a tree that is filled level by level: the places above this one, nearest first."""
    parent = (place - 1) // FAN_OUT
    return [parent, *source_line(parent)] if place else []


class Coordinator:
    """`restart` is the number that the first learners get; it must be new to the run."""

    def __init__(self, job: Job, restart: int, report: Callable[[dict[str, Any]], None]) -> None:
        self._job, self._report = job, report
        self.launch = secrets.token_hex(8)
        self.head = job.learning[0].name
        self.nodes = {self.head: NodeState(host=job.learning[0])}
        """Those that are present, in the order in which they came."""
        self.absent = {host.name: NodeState(host=host) for host in job.learning[1:]}
        self._silence: dict[str, float] = {}
        self._restart: int | None = None
        self._next_restart = restart
        self._samples = self._saved = self._losses = 0
        self.stopping = self.ended = False
        self.failure: Failure | None = None

    @property
    def awaited(self) -> list[str]:
        """The hosts without which no learner can run."""
        return [host.name for host in self._job.learning if host.name in self.absent]

    def note(self, row: dict[str, Any]) -> None:
        """Take in a report of the master learner's."""
        if row["kind"] == "train":
            self._samples = row["samples"]
        elif row["kind"] == "snapshot" and row["samples"] > self._saved:
            self._saved, self._losses = row["samples"], 0

    def refusal(self, node: NodeState) -> str | None:
        """Why a host that calls in may not take part."""
        host, known = node.host, {host.name: host for host in self._job.learning}
        if host.name == self.head:
            return f"{host.name!r} is the head's own name"
        if (host.learners or host.name in known) and host != known.get(host.name):
            return (
                f"a host with learners must be as in the head's cluster file: {host.name!r} is not"
            )
        present = self.nodes.get(host.name)
        if present and present.host.control != host.control:
            return f"another host is already called {host.name!r}"
        return None

    def hear(self, node: NodeState) -> None:
        name = node.host.name
        if self.ended:
            if node.leaving:
                self.nodes.pop(name, None)
            return
        if self.absent.pop(name, None) or name not in self.nodes:
            self._say(f"host {name} joined")
        self.nodes[name], self._silence[name] = node, 0.0
        if node.launch == self.launch:
            where = "" if len(self.nodes) + len(self.absent) == 1 else f"host {name}: "
            if node.failure:
                self.stop(node.failure.model_copy(update={"cause": where + node.failure.cause}))
            if node.restart == self._restart and node.learners == "lost":
                self._lose_learners(where + node.loss)
            elif node.restart == self._restart and node.learners == "done" and name == self.head:
                self.ended = self.stopping or self._samples >= self._job.config.run.last_sample
                self._restart = None  # if not ended, another host's learner has asked to stop
        if node.leaving:
            self._remove(name, "left")
            if node.host.learners and node.learners != "done":
                self._lose_learners(f"host {name} is gone")

    def turn(self, elapsed: float) -> None:
        for name in list(self._silence):
            self._silence[name] += elapsed
            is_lost = self._silence[name] > self._job.config.run.patience_seconds
            if is_lost and self._remove(name, "fell silent").host.learners:
                self._lose_learners(f"host {name} is gone")
        if self._restart is None and self.stopping:
            self.ended = True
        elif self._restart is None and not (self.ended or self.awaited):
            self._restart, self._next_restart = self._next_restart, self._next_restart + 1
            self._report({"kind": "start", "restart": self._restart})

    def stop(self, failure: Failure | None = None) -> None:
        """End the run, once the learners have saved."""
        self.stopping, self.failure = True, self.failure or failure

    def orders(self, node: NodeState) -> HeadState:
        present, name = list(self.nodes), node.host.name
        above = source_line(present.index(name)) if name in present else []
        return HeadState(
            launch=self.launch,
            job=None if node.launch == self.launch else self._job,
            restart=self._restart,
            sources=[self.nodes[present[place]].host.relay for place in above],
            ended=self.ended,
            failure=self.failure,
        )

    def _remove(self, name: str, how: str) -> NodeState:
        self._say(f"host {name} {how}")
        del self._silence[name]
        self.absent[name] = self.nodes.pop(name)
        return self.absent[name]

    def _lose_learners(self, cause: str) -> None:
        if self._restart is None:
            return
        self._restart, self._losses = None, self._losses + 1
        if self._losses >= MAX_CRASHES_IN_A_ROW:
            self.stop(Failure(cause=f"{cause}; {self._losses} losses without a new checkpoint"))
        elif self.stopping:
            self.stop(Failure(cause=f"{cause}, before a last checkpoint was saved"))
        else:
            self._say(f"{cause}; the learners will restart from the last checkpoint")

    def _say(self, note: str) -> None:
        self._report({"kind": "notice", "notice": note})

"""A live run's hosts and roles, for `moba status` and TensorBoard, and what holds it back."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from moba_app.launch.control import Kind, NodeState, RoleState
from moba_app.launch.coordinator import Coordinator
from moba_core.files import write_atomically
from moba_core.run_folder import RunFolder

LIVE_SECONDS = 2.0
ROW_SECONDS = 15.0  # for each four hosts, so that the files grow no faster with more
STARVED_SHARE, SATURATED, WAITING = 0.2, 0.85, 0.5
_SUMMED = ("alive", "restarts", "samples_per_second", "dropped")
_OF_ROLES = (*_SUMMED, "busy", "starved", "fill", "lag", "reuse")  # all else is of games


def bottleneck(nodes: Sequence[NodeState]) -> str | None:
    def of(kind: Kind, figure: str) -> list[float]:
        roles = (role for node in nodes for role in node.roles if role.kind == kind)
        return [role.figures[figure] for role in roles if figure in role.figures]

    if not any(node.host.ai_servers for node in nodes):
        return "no AI server is running: start a host that has some"
    if not (starved := of("rl_learner", "starved")) or not (playing := of("ai_server", "busy")):
        return None
    if fmean(starved) < STARVED_SHARE:
        return "learning: add learners, or a GPU"
    if max(of("dispatch", "busy"), default=0) > SATURATED:
        return "dispatch: split the busiest host's AI servers over two entries"
    if max(of("memory_pool", "busy"), default=0) > SATURATED:
        return "the pools: add learners, which bring their own"
    if fmean(playing) < WAITING:
        return "the network or shared cores: learners and AI servers both wait"
    return "playing: add AI servers"


def _flat(role: RoleState) -> dict[str, Any]:
    return {"alive": role.alive, "restarts": role.restarts, **role.figures}


class Overview:
    def __init__(self, folder: RunFolder, report: Callable[[dict[str, Any]], None]) -> None:
        self._folder, self._report = folder, report
        self._live_due, self._row_due = 0.0, time.monotonic() + ROW_SECONDS

    def update(self, coordinator: Coordinator) -> None:
        now, nodes = time.monotonic(), list(coordinator.nodes.values())
        if now > self._live_due:
            self._live_due = now + LIVE_SECONDS
            self._write_live(coordinator)
        if now > self._row_due:
            self._row_due = now + ROW_SECONDS * max(len(nodes) / 4, 1)
            self._report_rows(nodes)

    def _write_live(self, coordinator: Coordinator) -> None:
        hosts = [
            {"name": name, "alive": True, "roles": [_shown(role) for role in node.roles]}
            for name, node in coordinator.nodes.items()
        ] + [{"name": name, "alive": False, "roles": []} for name in coordinator.absent]
        awaited = ", ".join(coordinator.awaited)
        limit = f"waiting for {awaited}" if awaited else bottleneck([*coordinator.nodes.values()])
        live = json.dumps({"hosts": hosts, "bottleneck": limit})
        write_atomically(self._folder.live, live.encode(), durable=False)

    def _report_rows(self, nodes: list[NodeState]) -> None:
        """Per host and kind of role, and the games' figures over all AI servers."""
        roles: defaultdict[str, list[float]] = defaultdict(list)
        games: defaultdict[str, list[float]] = defaultdict(list)
        for node in nodes:
            for role in node.roles:
                for name, figure in _flat(role).items():
                    if name in _OF_ROLES:
                        roles[f"{node.host.name}/{role.kind}/{name}"].append(figure)
                    else:
                        games[name].append(figure)
        for kind, columns in {"hosts": roles, "games": games}.items():
            row = {key: (sum if key.endswith(_SUMMED) else fmean)(x) for key, x in columns.items()}
            if row:
                self._report({"kind": kind, **row})


def _shown(role: RoleState) -> dict[str, Any]:
    return {"name": role.name} | {name: x for name, x in _flat(role).items() if name in _OF_ROLES}

"""One host's part of a check. All hosts run it at once, so that each has the others to call."""

import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from moba_app.launch.cluster import Cluster
from moba_app.launch.control import software
from moba_app.launch.processes import Role
from moba_core.transport.addresses import Addresses, Host
from moba_core.transport.messages_pb2 import Pulse
from moba_core.transport.sockets import Client, Server, obstacle

TRIAL_PATIENCE = 4  # times the wait for other hosts, because it loads torch


def check_host(
    cluster: Cluster, name: str, seconds: float = 30, engine: str = "torch"
) -> list[str]:
    """What would stop a launch, as this host sees it. It waits `seconds` for the others."""
    host = cluster.own(name)
    cluster = cluster.teams[host.team]
    problems = _call_others(cluster, host, seconds)
    return problems or _try_allreduce(cluster, host, seconds, engine)


def _endpoints(host: Host) -> list[str]:
    return [host.endpoint(port) for port in host.ports if port != host.rendezvous[1]]


def _calls(cluster: Cluster, caller: Host, called: Host) -> bool:
    """Everyone needs the hosts that learn. The head tries the rest, on behalf of all."""
    return caller != called and (caller == cluster.head or called.learners > 0)


def _call_others(cluster: Cluster, host: Host, seconds: float) -> list[str]:
    ours, problems = Pulse(version=software(), json=host.name), set[str]()
    causes: dict[str, str | None] = {}
    callers = {other.name for other in cluster.hosts if _calls(cluster, other, host)}
    with ExitStack() as cleanup:
        expected = {
            cleanup.enter_context(closing(Server(None, endpoint, cluster.key))): set(callers)
            for endpoint in _endpoints(host)
        }
        calls = {
            endpoint: (other.name, cleanup.enter_context(closing(Client(endpoint, cluster.key))))
            for other in cluster.hosts
            if _calls(cluster, host, other)
            for endpoint in _endpoints(other)
        }
        deadline = time.monotonic() + seconds
        while (calls or any(expected.values())) and time.monotonic() < deadline:
            for endpoint, (other, client) in list(calls.items()):
                if isinstance(theirs := client.receive(), Pulse):
                    del calls[endpoint]
                    if theirs.version != ours.version:
                        problems.add(f"{other} runs {theirs.version}, and this host {ours.version}")
                else:
                    client.send(ours)
            for server, names in expected.items():
                while received := server.receive():
                    server.send(received[0], ours)
                    names.discard(getattr(received[1], "json", ""))
            time.sleep(0.1)
            # One cause a turn, and while the others are still listening.
            unexplained = next((each for each in calls if each not in causes), None)
            if unexplained and time.monotonic() > deadline - seconds / 2:
                causes[unexplained] = obstacle(unexplained, cluster.key, 1)
        for endpoint, (other, _) in calls.items():
            problems.add(f"{other}: {causes.get(endpoint) or f'no answer from {endpoint}'}")
    return sorted(problems)


def _try_allreduce(cluster: Cluster, host: Host, seconds: float, engine: str) -> list[str]:
    with TemporaryDirectory(prefix="moba-", dir="/tmp") as scratch, ExitStack() as cleanup:
        folder = Path(scratch)
        addresses = Addresses(folder, host, cluster.learning, cluster.key)
        roles = []
        for rank, (seated, _) in enumerate(addresses.seats):
            if seated == host:
                trial = ("rl_learner.serve:trial", (addresses, rank, seconds, engine))
                roles.append(Role(f"learner-{rank}", folder / f"{rank}.log", folder, *trial))
                cleanup.callback(roles[-1].kill)
        deadline = time.monotonic() + TRIAL_PATIENCE * seconds
        while True:
            waiting = any(role.alive for role in roles)
            if failed := [role.last_words for role in roles if role.failure()]:
                return [f"the trial allreduce failed: {failed[0]}"]
            if not waiting:
                return []
            if time.monotonic() > deadline:
                place = "{}:{}".format(*cluster.head.rendezvous)
                return [f"the trial allreduce failed: the learners did not all meet at {place}"]
            time.sleep(0.1)

"""A Slurm job's tasks finding each other, afresh at each start, through the job's folder."""

import os
import random
import re
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from moba_app.cluster.slurm import KEY_FILE
from moba_app.launch.cluster import Cluster
from moba_core.errors import RunError
from moba_core.files import write_atomically
from moba_core.transport.addresses import Host
from moba_core.transport.keys import Key
from moba_core.transport.sockets import ip_of

PORTS = range(20_000, 30_000)  # below those that the system hands out by itself
WAIT_SECONDS = 600.0


def this_start(job: Path) -> Path:
    """A folder that only this start of the job uses."""
    return job / f"start-{os.environ.get('SLURM_RESTART_COUNT', '0')}"


def discover(job: Path, tasks: int, learners: int, ai_servers: int) -> tuple[Cluster, Host]:
    """The cluster, and this task's host in it. The first task is the head."""
    node, number = os.environ["SLURMD_NODENAME"], os.environ["SLURM_PROCID"]
    host = Host(name=node, address=_address(node), learners=learners, ai_servers=ai_servers)
    host = _with_free_ports(host.model_copy(update={"name": f"{number}-{node}"[:63]}))
    write_atomically(this_start(job) / f"{number}.json", host.model_dump_json().encode())
    deadline = time.monotonic() + WAIT_SECONDS
    while len(files := list(this_start(job).glob("*.json"))) < tasks:
        if time.monotonic() > deadline:
            raise RunError(f"only {len(files)} of {tasks} nodes wrote in {job}; do all share it?")
        time.sleep(0.5)
    files.sort(key=lambda path: int(path.stem))
    hosts = tuple(Host.model_validate_json(path.read_bytes()) for path in files)
    return Cluster(hosts, Key.load(job / KEY_FILE)), host


def _address(node: str) -> str:
    """The one that Slurm itself reaches the node by."""
    shown = subprocess.run(["scontrol", "show", "node", node], capture_output=True, text=True)
    if not (found := re.search(r"NodeAddr=(\S+)", shown.stdout)):
        raise RunError(f"scontrol gives no address for {node}: {shown.stderr.strip()}")
    return ip_of(found[1])


def _with_free_ports(host: Host) -> Host:
    for port in random.sample(PORTS, 100):
        moved = host.model_copy(update={"port": port})
        with suppress(OSError), ExitStack() as trials:
            for each in moved.ports:
                trials.enter_context(socket.create_server((host.address, each)))
            return moved
    raise RunError(f"found no free ports on {host.address}")

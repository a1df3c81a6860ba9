"""This host's node, as a process that outlives the shell that started it."""

import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from moba_app.cluster import MOBA
from moba_app.launch.cluster import load_cluster
from moba_app.launch.pipeline import STOP_SECONDS
from moba_core.errors import RunError, UserError
from moba_core.transport.addresses import Host
from moba_core.transport.sockets import ip_of


def start(file: Path, name: str, options: Sequence[str]) -> str:
    """Start `moba cluster node` with these options, and wait until it is at work."""
    cluster = load_cluster(file)
    host = cluster.own(name)
    if _find(host):
        return "already running"
    log = file.expanduser().absolute().with_name(f"{host.name}.log")
    command = [*MOBA, "cluster", "node", str(file), name, *options]
    with log.open("w") as out:
        node = psutil.Popen(
            command, stdin=subprocess.DEVNULL, stdout=out, stderr=out, start_new_session=True
        )
    while node.poll() is None:
        # Its first line says that it has its ports, and on the head its folder.
        lines = log.read_text(errors="replace").splitlines()
        if said := [line for line in lines if line.startswith(("Training in", "Serving as"))]:
            return f"{said[0].partition('. ')[0]}; its output is in {log}"
        time.sleep(0.2)
    cause = log.read_text(errors="replace").strip().rpartition("\n")[2].removeprefix("error: ")
    raise (UserError if node.returncode == 2 else RunError)(cause)


def stop(file: Path, name: str) -> str:
    """Ask it to stop, as Ctrl-C does, and wait."""
    if not (node := _find(load_cluster(file).own(name))):
        return "not running"
    node.terminate()
    deadline = time.monotonic() + 2 * STOP_SECONDS
    with suppress(psutil.NoSuchProcess):
        while node.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                raise RunError(f"process {node.pid} does not stop")
            time.sleep(0.2)
    return "stopped"


def _find(host: Host) -> psutil.Process | None:
    """The node that holds the host's first port."""
    place = (ip_of(host.address), host.port)
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            is_node = {"cluster", "node"} <= set(process.cmdline())
            if is_node and any(each.laddr == place for each in process.net_connections("tcp4")):
                return process
    return None

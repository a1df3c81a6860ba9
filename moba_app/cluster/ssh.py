"""Running a `moba cluster` command on every host, through the system's ssh."""

import io
import shlex
import subprocess
import tarfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from moba_app.launch.cluster import Cluster, key_path, load_cluster
from moba_app.launch.saved_config import save_config
from moba_core.config import Config
from moba_core.run_folder import RunFolder
from moba_core.transport.addresses import Host

SSH = ("ssh", "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10")
SECONDS = 600


class Outcome(NamedTuple):
    host: str
    ok: bool
    text: str


def check(file: str | Path, horovod: bool = False) -> list[Outcome]:
    """What would stop a launch, by host."""
    cluster = load_cluster(file)
    return _on_hosts(Path(file), cluster, cluster.hosts, "check", ["--horovod"] * horovod)


def up(
    file: str | Path, config: Config, out: str | Path | None = None, resume: bool = False
) -> list[Outcome]:
    """Start each host that is not running yet. `out` is a path on the head.

    The head gets the settings that were given for `config`, with their hero and map files.
    """
    cluster = load_cluster(file)
    options = [*(["--out", str(out)] if out else []), *(["--resume"] if resume else [])]
    (head,) = _on_hosts(Path(file), cluster, [cluster.head], "up", options, config)
    return [head, *(_on_hosts(Path(file), cluster, cluster.hosts[1:], "up") if head.ok else [])]


def down(file: str | Path) -> list[Outcome]:
    """Stop the head, which saves, and then whatever is left."""
    cluster = load_cluster(file)
    groups = cluster.hosts[:1], cluster.hosts[1:]
    return [each for hosts in groups for each in _on_hosts(Path(file), cluster, hosts, "down")]


def _on_hosts(
    file: Path,
    cluster: Cluster,
    hosts: Sequence[Host],
    verb: str,
    options: Sequence[str] = (),
    config: Config | None = None,
) -> list[Outcome]:
    parcel = _parcel(file.expanduser(), cluster, config)

    def run(host: Host) -> Outcome:
        folder = f".moba/{host.name}-{host.port}"  # hosts may share a home
        settings = ["--config", f"{folder}/config.toml"] if config else []
        words = ["cluster", verb, f"{folder}/cluster.toml", host.name, *settings, *options]
        script = (
            f"(umask 077 && mkdir -p {folder} && tar -xmf - -C {folder}) && "
            f"{cluster.command} {shlex.join(words)}"
        )
        command = [*SSH, host.ssh or host.address, shlex.join(["sh", "-c", script])]
        try:
            ended = subprocess.run(command, input=parcel, capture_output=True, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            return Outcome(host.name, False, f"no answer within {SECONDS} s")
        text = (ended.stdout + (ended.stderr if ended.returncode else b"")).decode(errors="replace")
        advice = "; set `command` in the cluster file" if ended.returncode == 127 else ""
        return Outcome(host.name, not ended.returncode, text.strip() + advice)

    with ThreadPoolExecutor(max(len(hosts), 1)) as threads:  # a check needs all at once
        return list(threads.map(run, hosts))


def _parcel(file: Path, cluster: Cluster, config: Config | None) -> bytes:
    """It goes through ssh's input, so the key is on no command line."""
    with TemporaryDirectory() as scratch:
        copy = Path(scratch) / "cluster.toml"
        copy.write_bytes(file.read_bytes())
        cluster.key.save(key_path(copy))
        if config:
            save_config(RunFolder(copy.parent), config, only_given=True)
        with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
            for path in copy.parent.iterdir():
                archive.add(path, path.name, filter=_unowned)
        return data.getvalue()


def _unowned(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Or a login as root would hand the key to whoever has our user number there."""
    return member.replace(uid=0, gid=0, uname="", gname="")

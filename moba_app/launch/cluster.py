"""The cluster file: a run's hosts, and the key that lies beside it."""

import ipaddress
import socket
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from moba_core.errors import UserError
from moba_core.files import check_writable, create_new
from moba_core.toml_file import Table, read_toml, validate
from moba_core.transport.addresses import Host
from moba_core.transport.keys import Key
from moba_core.transport.sockets import ip_of

TEMPLATE = Path(__file__).with_name("cluster.toml")


class _ClusterFile(Table):
    command: str = Field(default="moba", min_length=1)
    host: tuple[Host, ...] = Field(min_length=1, max_length=4096)

    @model_validator(mode="after")
    def _can_train(self) -> Self:
        hosts = self.host
        if not hosts[0].learners:
            raise ValueError(f"the first host, {hosts[0].name!r}, is the head and needs a learner")
        for head in {host.team: host for host in reversed(hosts)}.values():
            if not head.learners or head.address.lower() != hosts[0].address.lower():
                raise ValueError(
                    f"{head.name!r} is the first of team {head.team}, so it needs a learner, and "
                    "the head's address"
                )
        if twice := _repeated([host.name.lower() for host in hosts]):
            raise ValueError(f"two hosts are called {twice[0]!r}")
        if ports := _repeated([(h.address.lower(), port) for h in hosts for port in h.ports]):
            raise ValueError("two hosts use port {1} of {0}".format(*ports[0]))
        if gpus := _repeated([(h.address.lower(), gpu) for h in hosts for gpu in h.gpus]):
            raise ValueError("two learners are on GPU {1} of {0}".format(*gpus[0]))
        return self


def _repeated[T](items: list[T]) -> list[T]:
    return [item for item, count in Counter(items).items() if count > 1]


@dataclass(frozen=True)
class Cluster:
    hosts: tuple[Host, ...]
    """The first is the head: it holds the run's folder and the master learner."""
    key: Key
    command: str = "moba"
    """How a shell on the hosts starts moba."""

    @property
    def head(self) -> Host:
        return self.hosts[0]

    @property
    def learning(self) -> tuple[Host, ...]:
        return tuple(host for host in self.hosts if host.learners)

    @property
    def roles(self) -> tuple[int, int]:
        """The learners, and the AI servers."""
        return sum(h.learners for h in self.hosts), sum(h.ai_servers for h in self.hosts)

    @property
    def teams(self) -> dict[int, Cluster]:
        """Each as a cluster of its own."""
        return {
            team: replace(self, hosts=tuple(host for host in self.hosts if host.team == team))
            for team in dict.fromkeys(host.team for host in self.hosts)
        }

    def host(self, name: str) -> Host:
        for host in self.hosts:
            if host.name.lower() == name.lower():
                return host
        names = ", ".join(host.name for host in self.hosts)
        raise UserError(f"the cluster file has no host {name!r}; choose from {names}")

    def own(self, name: str) -> Host:
        """The host of this name, which must be the one that we are on."""
        host = self.host(name)
        ip = ip_of(host.address)
        if ipaddress.ip_address(ip).is_unspecified:
            raise UserError(f"host {name!r} needs the address that others reach it by, not {ip}")
        try:
            socket.create_server((ip, 0)).close()
        except OSError:
            raise UserError(f"this is not host {name!r}: it has no address {ip}") from None
        # Debian gives a machine's own name to its loopback.
        other = next((each for each in self.hosts if each.address != host.address), None)
        if other and _is_loopback(ip) and not _is_loopback(ip_of(other.address)):
            raise UserError(
                f"host {name!r} would listen on {ip}, which no other can reach; give its IP address"
            )
        return host


def _is_loopback(ip: str) -> bool:
    return ipaddress.ip_address(ip).is_loopback


def key_path(file: Path) -> Path:
    return file.with_suffix(".key")


def load_cluster(file: str | Path) -> Cluster:
    path = Path(file).expanduser()
    read = validate(_ClusterFile, read_toml(path), str(file))
    return Cluster(read.host, Key.load(key_path(path)), read.command)


def init_cluster(file: str | Path) -> list[Path]:
    """Write a commented cluster file and a new key, whichever is missing, and return those."""
    path, written = Path(file).expanduser(), []
    if path.is_dir() or path == key_path(path):
        raise UserError(f"{file}: name a file, such as cluster.toml")
    check_writable(path.parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    if create_new(path):
        path.write_bytes(TEMPLATE.read_bytes())
        written.append(path)
    if not key_path(path).exists():
        Key.new().save(key_path(path))
        written.append(key_path(path))
    if not written:
        raise UserError(f"{file} and its key exist already; nothing was changed")
    return written

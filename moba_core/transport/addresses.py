"""Where roles find each other: Unix sockets within a host, and fixed TCP ports between hosts."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import Field, NonNegativeInt, ValidationInfo, field_validator, model_validator

from moba_core.toml_file import Table
from moba_core.transport.keys import Key

_FIXED_PORTS = 3  # control, rendezvous and relay; a pool's follow
_FORMS = {
    "name": (r"\w[\w.-]{0,62}", "a short word of ASCII letters, digits, dots and dashes"),
    "address": (r"\w[\w.-]{0,252}", "an IPv4 address or a machine's name, without a port"),
    "ssh": (r"(\w[\w.@:/-]*)?", "like user@machine or ssh://user@machine:port"),
}


class Host(Table):
    name: str
    address: str
    """An IPv4 address or a name, by which the other hosts reach it."""
    port: int = Field(default=7400, ge=1024, le=65_000)
    """The first of its ports."""
    learners: int = Field(default=0, ge=0, le=64)
    ai_servers: int = Field(default=0, ge=0, le=1024)
    gpus: tuple[NonNegativeInt, ...] = ()
    """Each learner's GPU. By default they take the host's GPUs in turn."""
    team: int = Field(default=1, ge=1, le=64)
    """In a league, each team of hosts trains one member at a time."""
    ssh: str = ""
    """What to give ssh, if not `address`."""

    @field_validator("name", "address", "ssh")
    @classmethod
    def _is_plain(cls, text: str, info: ValidationInfo) -> str:
        """These reach paths and command lines."""
        pattern, wanted = _FORMS[str(info.field_name)]
        if not re.fullmatch(pattern, text := text.strip(), re.ASCII):
            raise ValueError(f"must be {wanted}")
        return text

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if not self.learners + self.ai_servers:
            raise ValueError(f"host {self.name!r} has neither learners nor ai_servers")
        if self.gpus and len(self.gpus) != self.learners:
            raise ValueError(f"host {self.name!r} must name one of its gpus per learner")
        return self

    @property
    def ports(self) -> range:
        return range(self.port, self.port + _FIXED_PORTS + self.learners)

    @property
    def control(self) -> str:
        return self.endpoint(self.port)

    @property
    def rendezvous(self) -> tuple[str, int]:
        return self.address, self.port + 1

    @property
    def relay(self) -> str:
        return self.endpoint(self.port + 2)

    def pool(self, index: int) -> str:
        return self.endpoint(self.port + _FIXED_PORTS + index)

    def endpoint(self, port: int) -> str:
        return f"tcp://{self.address}:{port}"


@dataclass(frozen=True)
class Addresses:
    """As one host sees them. Without a key it is alone, and no ZeroMQ socket listens on TCP."""

    folder: Path
    """Of its Unix sockets. Only the owner can enter it."""
    host: Host
    learning: tuple[Host, ...]
    """The hosts with learners, in order of rank. The first is the head."""
    key: Key | None = None

    def local(self, name: str) -> str:
        return f"ipc://{self.folder}/{name}"

    @property
    def seats(self) -> list[tuple[Host, int]]:
        """Per rank: the learner's host, and its index there."""
        return [(host, index) for host in self.learning for index in range(host.learners)]

    def pool(self, rank: int) -> str:
        host, index = self.seats[rank]
        return self.local(f"pool-{rank}") if host.name == self.host.name else host.pool(index)

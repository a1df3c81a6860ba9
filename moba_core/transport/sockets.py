"""ZeroMQ sockets that carry our messages."""

import logging
from dataclasses import dataclass
from pathlib import Path

import zmq
from google.protobuf.message import Message

from moba_core.transport.wire import MAX_MESSAGE_BYTES, WireError, decode, encode

log = logging.getLogger(__name__)

LINGER_MS = 2000


@dataclass(frozen=True)
class Addresses:
    """One host's endpoints: Unix sockets in a folder that only its owner can enter."""

    folder: Path

    @property
    def control(self) -> str:
        return f"ipc://{self.folder}/control"

    @property
    def models(self) -> str:
        return f"ipc://{self.folder}/models"

    @property
    def dispatch(self) -> str:
        return f"ipc://{self.folder}/dispatch"

    def pool(self, rank: int) -> str:
        return f"ipc://{self.folder}/pool-{rank}"

    @property
    def rendezvous(self) -> Path:
        return self.folder / "rendezvous"


class _Socket:
    def __init__(self, kind: int) -> None:
        self.socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
        self.socket.set(zmq.LINGER, LINGER_MS)
        self.socket.set(zmq.MAXMSGSIZE, MAX_MESSAGE_BYTES)

    def _next(self, timeout: float | None) -> tuple[bytes, Message] | None:
        while self.socket.poll(None if timeout is None else int(timeout * 1000)):
            parts = self.socket.recv_multipart()
            try:
                return parts[0], decode(parts[-1])
            except WireError as error:
                log.warning("dropped a message: %s", error)
        return None

    def close(self) -> None:
        self.socket.close()


class Server(_Socket):
    """Listens for any number of peers."""

    def __init__(self, address: str) -> None:
        super().__init__(zmq.ROUTER)
        self.socket.bind(address)

    def send(self, peer: bytes, message: Message) -> None:
        self.socket.send_multipart([peer, encode(message)], copy=False)

    def receive(self, timeout: float | None = 0) -> tuple[bytes, Message] | None:
        """The next (peer, message) within `timeout` seconds; None waits for ever."""
        return self._next(timeout)


class Client(_Socket):
    """Talks to one server, which may start later."""

    def __init__(self, address: str) -> None:
        super().__init__(zmq.DEALER)
        self.socket.connect(address)

    def send(self, message: Message) -> None:
        self.socket.send(encode(message), copy=False)

    def receive(self, timeout: float | None = 0) -> Message | None:
        """The next message within `timeout` seconds; None waits for ever."""
        received = self._next(timeout)
        return received[1] if received else None


def wait_for_any(*sockets: _Socket) -> None:
    zmq.select([each.socket for each in sockets], [], [])

"""ZeroMQ sockets that carry our messages. None uses TCP without the cluster's key."""

import socket
from contextlib import suppress
from urllib.parse import urlsplit

import zmq
from google.protobuf.message import Message
from zmq.utils.monitor import recv_monitor_message

from moba_core.errors import UserError
from moba_core.transport.keys import Key, guard, present
from moba_core.transport.wire import MAX_MESSAGE_BYTES, Drops, WireError, decode, encode

LINGER_MS = 2000
ASK_AGAIN_SECONDS = 1.0
# TCP alone would take minutes to give up on a lost peer, and to find it again.
_TCP = {zmq.HEARTBEAT_IVL: 2000, zmq.HEARTBEAT_TIMEOUT: 15_000, zmq.CONNECT_TIMEOUT: 3000}


def ip_of(address: str) -> str:
    try:
        return socket.gethostbyname(address)
    except OSError, UnicodeError:
        raise UserError(f"cannot find the IPv4 address of {address!r}") from None


class _Socket:
    def __init__(self, kind: int) -> None:
        self.socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
        self.socket.set(zmq.LINGER, LINGER_MS)
        self.socket.set(zmq.MAXMSGSIZE, MAX_MESSAGE_BYTES)
        self.drops = Drops()

    def _next(self, timeout: float | None) -> tuple[bytes, Message] | None:
        if self.socket.poll(None if timeout is None else int(timeout * 1000)):
            parts = self.socket.recv_multipart()
            try:
                return parts[0], decode(parts[-1])
            except WireError as error:
                self.drops.note(error)
        return None

    def _use_tcp(self) -> None:
        for option, value in _TCP.items():
            self.socket.set(option, value)

    def close(self, linger_ms: int = LINGER_MS) -> None:
        self.socket.close(linger_ms)


class Server(_Socket):
    """Listens for any number of peers: at `local`, and with a key also at `public`."""

    def __init__(self, local: str | None, public: str = "", key: Key | None = None) -> None:
        super().__init__(zmq.ROUTER)
        if local:
            self.socket.bind(local)
        if key:
            guard(self.socket, key)
            self._use_tcp()
            url = urlsplit(public)
            try:
                self.socket.bind(f"tcp://{ip_of(str(url.hostname))}:{url.port}")
            except zmq.ZMQError as error:
                self.close()
                cause = zmq.strerror(error.errno or 0)
                raise UserError(f"cannot listen on {url.netloc}: {cause}") from None

    def send(self, peer: bytes, message: Message) -> None:
        self.socket.send_multipart([peer, encode(message)], copy=False)

    def receive(self, timeout: float | None = 0) -> tuple[bytes, Message] | None:
        """The next (peer, message) within `timeout` seconds; None waits for ever."""
        return self._next(timeout)


class Client(_Socket):
    """Talks to one server, which may start later or be replaced.

    What is sent to another host while it cannot be reached is lost, so that nothing stale piles up.
    """

    def __init__(self, endpoint: str, key: Key | None = None) -> None:
        super().__init__(zmq.DEALER)
        if endpoint.startswith("tcp:"):
            assert key, "no key"
            present(self.socket, key)
            self._use_tcp()
            self.socket.set(zmq.IMMEDIATE, True)
        self.socket.connect(endpoint)

    def send(self, message: Message) -> None:
        with suppress(zmq.Again):
            self.socket.send(encode(message), zmq.NOBLOCK, copy=False)

    def receive(self, timeout: float | None = 0) -> Message | None:
        """The next message within `timeout` seconds; None waits for ever."""
        received = self._next(timeout)
        return received[1] if received else None


def wait_for_any(*sockets: _Socket, timeout: float) -> None:
    zmq.select([each.socket for each in sockets], [], [], timeout)


def obstacle(endpoint: str, key: Key, seconds: float) -> str | None:
    """In plain words, what keeps us from the server at `endpoint`; None if nothing does."""
    failures = zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL | zmq.EVENT_HANDSHAKE_FAILED_AUTH
    failures |= zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    place = urlsplit(endpoint).netloc
    probe: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
    with probe:
        present(probe, key)
        probe.set(zmq.CONNECT_TIMEOUT, _TCP[zmq.CONNECT_TIMEOUT])
        with probe.get_monitor_socket(failures | zmq.EVENT_HANDSHAKE_SUCCEEDED) as monitor:
            probe.connect(endpoint)
            event = recv_monitor_message(monitor) if monitor.poll(int(seconds * 1000)) else None
            probe.disable_monitor()
    if event is None:
        return f"nothing answers at {place}"
    return f"{place} has another key, or is not moba" if event["event"] & failures else None

"""Real sockets on loopback, with and without the cluster's key."""

import socket
from contextlib import closing, suppress

import pytest
import zmq

from moba_core.errors import UserError
from moba_core.transport.keys import Key
from moba_core.transport.messages_pb2 import Fetch, Hello
from moba_core.transport.sockets import Client, Server, obstacle
from moba_core.transport.wire import encode

KEY = Key.new()


@pytest.fixture
def endpoint():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"tcp://127.0.0.1:{free.getsockname()[1]}"


def raw(kind, **options):
    made = zmq.Context.instance().socket(kind)
    for name, value in {"linger": 0, **options}.items():
        setattr(made, name, value)
    return made


def test_only_the_keys_holder_is_heard(endpoint):
    other = Key.new()
    claims = [(other.secret, other.public), (other.secret, KEY.public)]
    strangers = [raw(zmq.DEALER)] + [
        raw(zmq.DEALER, curve_secretkey=secret, curve_publickey=public, curve_serverkey=KEY.public)
        for secret, public in claims  # both know the public half
    ]
    with closing(Server(None, endpoint, KEY)) as server, closing(Client(endpoint, KEY)) as client:
        for stranger in strangers:
            stranger.connect(endpoint)
            with suppress(zmq.Again):  # it may have been turned away already
                stranger.send(encode(Fetch(hash=b"stranger")), zmq.NOBLOCK)
        assert server.receive(0.5) is None
        assert obstacle(endpoint, KEY, 10) is None and client.socket.poll(10_000, zmq.POLLOUT)
        assert "another key" in obstacle(endpoint, other, 10)
        client.socket.send(b"\xff damaged")
        client.send(Hello())
        assert [server.receive(10), server.receive(10)[1]] == [None, Hello()]
        assert server.drops.count == 1
    for stranger in strangers:
        stranger.close()


@pytest.mark.parametrize("curve", [{}, {"curve_server": True, "curve_secretkey": Key.new().secret}])
def test_a_server_without_the_key_gets_nothing_and_can_push_nothing(endpoint, curve):
    with raw(zmq.DEALER, immediate=True, **curve) as impostor:
        impostor.bind(endpoint)
        with closing(Client(endpoint, KEY)) as client:
            for _ in range(5):
                client.send(Hello())
                with suppress(zmq.Again):
                    impostor.send(encode(Hello()), zmq.NOBLOCK)
                assert client.receive(0.1) is None and not impostor.poll(0)
            client.close(linger_ms=0)


def test_a_closed_or_taken_port_is_named(endpoint):
    assert "nothing answers" in obstacle(endpoint, KEY, 0.2)
    with closing(Server(None, endpoint, KEY)), pytest.raises(UserError, match="already in use"):
        Server(None, endpoint, KEY)


def test_a_key_is_private_and_survives_an_editor(tmp_path):
    KEY.save(path := tmp_path / "c.key")
    assert path.stat().st_mode & 0o777 == 0o600 and KEY.secret.decode() not in repr(KEY)
    with pytest.raises(FileExistsError):
        Key.new().save(path)
    path.write_bytes(b"\xef\xbb\xbf" + KEY.secret + b" \r\n")
    assert Key.load(path) == KEY
    path.chmod(0o644)
    with pytest.raises(UserError, match="chmod 600"):
        Key.load(path)
    path.chmod(0o600)
    path.write_text("secret")
    with pytest.raises(UserError, match="not a key"):
        Key.load(path)

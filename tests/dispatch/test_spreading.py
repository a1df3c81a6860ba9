"""Models spreading through many real dispatch objects, over loopback and with the key."""

import socket
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from dispatch import upstream
from dispatch.serve import Dispatch
from moba_app.launch.coordinator import source_line
from moba_core.config import Config
from moba_core.shelf import model_hash
from moba_core.transport.addresses import Addresses, Host
from moba_core.transport.keys import Key
from moba_core.transport.messages_pb2 import Catalog, Model, Sources
from moba_core.transport.sockets import Server

KEY = Key.new()


class StandIn:
    """A host with a dispatch alone, and a node that only names its sources."""

    def __init__(self, cleanup):
        folder = Path(cleanup.enter_context(TemporaryDirectory(dir="/tmp")))
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1] - 2  # of which only the relay's is used
        self.host = Host(name="h", address="127.0.0.1", port=port, learners=1)
        addresses = Addresses(folder, self.host, (self.host,), KEY)
        self.node, self.dispatch = Server(addresses.local("node")), Dispatch(Config(), addresses)
        self.shelf, self.sources = self.dispatch.relay.shelf, []
        for each in (self.node, self.dispatch):
            cleanup.callback(each.close)

    def turn(self):
        if received := self.node.receive():
            self.node.send(received[0], Sources(endpoints=self.sources))
        self.dispatch.turn(0)


@pytest.fixture
def hosts():
    with ExitStack() as cleanup:
        hosts = [StandIn(cleanup) for _ in range(65)]
        for place, host in enumerate(hosts):
            host.sources = [hosts[above].host.relay for above in source_line(place)]
        yield hosts


def spread(hosts, update):
    onnx = bytes([update]) * 300_000
    hosts[0].shelf.put(model_hash(onnx), onnx)
    hosts[0].shelf.offer(Catalog(latest=model_hash(onnx), update=update))
    deadline = time.monotonic() + 120
    while not all(host.shelf.get(model_hash(onnx)) == onnx for host in hosts):
        assert time.monotonic() < deadline
        for host in hosts:
            host.turn()


@pytest.fixture(autouse=True)
def copies(monkeypatch):
    """Of models, by the endpoint that has sent them."""
    copies, send = Counter(), Server.send

    def counted(server, peer, message):
        copies[server.socket.last_endpoint.decode()] += isinstance(message, Model)
        send(server, peer, message)

    monkeypatch.setattr(Server, "send", counted)
    return copies


def test_a_model_reaches_64_hosts_and_goes_round_a_dead_one(hosts, copies, monkeypatch):
    spread(hosts, 1)
    copies.clear()
    spread(hosts, 2)
    assert copies.total() == 64 and copies[hosts[0].host.relay] == max(copies.values()) == 3

    monkeypatch.setattr(upstream, "SILENCE_SECONDS", 2)
    spread([hosts[0], *hosts[2:]], 3)

"""The dispatch process."""

import time
from collections import Counter

from dispatch.relay import Relay
from dispatch.router import Router
from dispatch.upstream import Upstream
from moba_core.config import Config
from moba_core.transport.addresses import Addresses
from moba_core.transport.heartbeat import BEAT_SECONDS, Heartbeat
from moba_core.transport.messages_pb2 import (
    Catalog,
    Credit,
    Fetch,
    Hello,
    Model,
    Samples,
    Sources,
    Subscribe,
)
from moba_core.transport.sockets import ASK_AGAIN_SECONDS, Client, Server, wait_for_any
from moba_core.transport.subscribers import Subscribers


class Dispatch:
    """Its peers are this host's AI servers, and the hosts that get their models from it."""

    def __init__(self, config: Config, addresses: Addresses) -> None:
        key = addresses.key
        self._peers = Server(addresses.local("dispatch"), addresses.host.relay, key)
        self._source = Upstream(addresses.local("models"), key)
        ranks = range(len(addresses.seats) if addresses.host.ai_servers else 0)
        self._pools = [Client(addresses.pool(rank), key) for rank in ranks]
        self._ask_at = [0.0 for _ in ranks]
        self._router = Router(config.dispatch)
        self.relay = Relay(self._source.send, self._peers.send)
        self._subscribers = Subscribers(self._peers, self.relay.shelf)
        self._steps, self._totals = config.network.sequence_steps, Counter[str]()
        self._heart = Heartbeat(
            addresses, lambda: {**self._totals, "dropped": self._peers.drops.count}
        )

    def turn(self, timeout: float = BEAT_SECONDS / 2) -> None:
        if isinstance(sources := self._heart.beat(), Sources):
            self._source.prefer(sources.endpoints)
        wait_for_any(self._peers, self._source.client, *self._pools, timeout=timeout)
        self._hear_source()
        self._hear_peers()
        self._feed_pools()
        if (catalog := self.relay.shelf.catalog) is not None:
            for peer in self._router.credits():
                self._peers.send(peer, Credit(catalog=catalog))

    def close(self) -> None:
        for each in (self._peers, self._source.client, *self._pools):
            each.close(0)
        self._heart.close(0)

    def _hear_source(self) -> None:
        match self._source.receive():
            case Catalog() as catalog:
                self.relay.announce(catalog)
            case Model() as model:
                self.relay.receive(model)
        self._subscribers.announce()

    def _hear_peers(self) -> None:
        match self._peers.receive():
            case (peer, Hello()):
                self._router.ask(peer)
            case (peer, Samples() as samples):
                self._router.accept(samples)
                self._router.ask(peer)
            case (peer, Subscribe()):
                self._subscribers.note(peer)
            case (peer, Fetch(hash=digest)):
                self.relay.request(peer, digest)

    def _feed_pools(self) -> None:
        now = time.monotonic()
        for rank, pool in enumerate(self._pools):
            if isinstance(pool.receive(), Credit):
                self._router.grant(rank)
            elif now > self._ask_at[rank] and not self._router.has_credit(rank):
                self._ask_at[rank] = now + ASK_AGAIN_SECONDS
                pool.send(Hello())
        for rank, samples in self._router.deliveries():
            self._ask_at[rank] = now + ASK_AGAIN_SECONDS
            self._totals["samples"] += samples.sequences * self._steps
            self._pools[rank].send(samples)


def serve(config: Config, addresses: Addresses) -> None:
    dispatch = Dispatch(config, addresses)
    while True:
        dispatch.turn()

"""The dispatch process."""

from dispatch.relay import Relay
from dispatch.router import Router
from moba_core.config import Config
from moba_core.transport.messages_pb2 import Catalog, Credit, Fetch, Hello, Model, Samples
from moba_core.transport.sockets import Addresses, Client, Server, wait_for_any


def serve(config: Config, addresses: Addresses) -> None:
    ai_servers = Server(addresses.dispatch)
    source = Client(addresses.models)
    pools = [Client(addresses.pool(rank)) for rank in range(config.run.learners)]
    router = Router(config.dispatch)
    relay = Relay(source.send, ai_servers.send)
    for upstream in (source, *pools):
        upstream.send(Hello())

    while True:
        wait_for_any(ai_servers, source, *pools)
        match source.receive():
            case Catalog() as catalog:
                relay.announce(catalog)
            case Model() as model:
                relay.receive(model)
        match ai_servers.receive():
            case (peer, Hello()):
                router.ask(peer)
            case (peer, Samples() as samples):
                router.accept(samples)
                router.ask(peer)
            case (peer, Fetch(hash=digest)):
                relay.request(peer, digest)
        for rank, pool in enumerate(pools):
            if isinstance(pool.receive(), Credit):
                router.grant(rank)

        for rank, samples in router.deliveries():
            pools[rank].send(samples)
        if relay.shelf.catalog is not None:
            for peer in router.credits():
                ai_servers.send(peer, Credit(catalog=relay.shelf.catalog))

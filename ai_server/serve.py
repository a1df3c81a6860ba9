"""The AI server process."""

from collections.abc import Callable

from ai_server.actor import Actor
from game_env.batched import Games
from moba_core.config import Config
from moba_core.transport.messages_pb2 import Credit, Fetch, Hello, Model
from moba_core.transport.sockets import Client
from moba_core.transport.wire import to_samples


def serve(make_games: Callable[[Config], Games], config: Config, index: int, address: str) -> None:
    dispatch = Client(address)

    def fetch(digest: bytes) -> bytes | None:
        dispatch.send(Fetch(hash=digest))
        answer = dispatch.receive(timeout=None)
        return answer.onnx if isinstance(answer, Model) else None

    actor = Actor(make_games(config), config, index, fetch)
    dispatch.send(Hello())
    while True:
        # Each credit names the newest model, so none is missed however long the wait was.
        credit = dispatch.receive(timeout=None)
        if isinstance(credit, Credit) and actor.adopt(credit.catalog):
            dispatch.send(to_samples(actor.play(), actor.layout))
        else:
            dispatch.send(Hello())

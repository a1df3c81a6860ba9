"""The AI server process."""

from collections import Counter
from collections.abc import Callable

from google.protobuf.message import Message

from ai_server.actor import Actor
from game_env.batched import Games
from moba_core.config import Config
from moba_core.transport.addresses import Addresses
from moba_core.transport.heartbeat import Heartbeat
from moba_core.transport.messages_pb2 import Credit, Fetch, Hello, Model
from moba_core.transport.sockets import ASK_AGAIN_SECONDS, Client
from moba_core.transport.wire import to_samples


def serve(
    make_games: Callable[[Config], Games], config: Config, addresses: Addresses, index: int
) -> None:
    dispatch, totals = Client(addresses.local("dispatch")), Counter[str]()

    def answer[T: Message](kind: type[T], question: Message) -> T:
        """Asks again after a silence, because dispatch may have been replaced."""
        while True:
            heart.beat()
            if isinstance(message := dispatch.receive(ASK_AGAIN_SECONDS), kind):
                return message
            if message is None:
                dispatch.send(question)

    def fetch(digest: bytes) -> bytes | None:
        dispatch.send(question := Fetch(hash=digest))
        while (model := answer(Model, question)).hash != digest:
            pass
        return model.onnx

    actor = Actor(make_games(config), config, index, fetch)
    heart = Heartbeat(addresses, lambda: totals, actor.recent_games)
    dispatch.send(Hello())
    while True:
        # Each credit names the newest model, so none is missed however long the wait was.
        credit = answer(Credit, Hello())
        while isinstance(newer := dispatch.receive(), Credit):  # asking again may earn a second
            credit = newer
        if actor.adopt(credit.catalog):
            batch = actor.play()
            totals["samples"] += int(batch["length"].sum())
            dispatch.send(to_samples(batch, actor.layout))
        else:
            dispatch.send(Hello())

"""The peer that a dispatch gets its models from, and the next one when that falls silent."""

import time
from collections.abc import Sequence

from google.protobuf.message import Message

from moba_core.transport.keys import Key
from moba_core.transport.messages_pb2 import Subscribe
from moba_core.transport.sockets import ASK_AGAIN_SECONDS, Client

SILENCE_SECONDS = 8.0  # a model must arrive within this, unless there is no other source
RETURN_SECONDS = 60.0  # to the best source, or the head's upload would grow with every failure


class Upstream:
    def __init__(self, endpoint: str, key: Key | None) -> None:
        self._key, self._endpoints = key, [endpoint]
        self._subscribed = 0.0
        self._connect(0)

    def prefer(self, endpoints: Sequence[str]) -> None:
        """The best first."""
        if endpoints and list(endpoints) != self._endpoints:
            self._endpoints = list(endpoints)
            self._switch(0)

    def send(self, message: Message) -> None:
        self.client.send(message)

    def receive(self) -> Message | None:
        """Call it several times a second: it also keeps the subscription."""
        message, now = self.client.receive(), time.monotonic()
        if message is not None:
            self._heard = now
        elif now - self._heard > SILENCE_SECONDS and len(self._endpoints) > 1:
            self._switch((self._choice + 1) % len(self._endpoints))
        elif self._choice and now - self._chosen > RETURN_SECONDS:
            self._switch(0)
        # Until the first answer, the connection may not have been there to take the question.
        if now - self._subscribed > (ASK_AGAIN_SECONDS if self._heard > self._chosen else 0.1):
            self._subscribed = now
            self.send(Subscribe())
        return message

    def _switch(self, choice: int) -> None:
        self.client.close(linger_ms=0)
        self._connect(choice)

    def _connect(self, choice: int) -> None:
        self.client, self._choice = Client(self._endpoints[choice], self._key), choice
        self._heard = self._chosen = time.monotonic()
        self._subscribed = 0.0

"""Models from a source to this host's AI servers and to other hosts, each fetched once."""

import time
from collections.abc import Callable

from moba_core.shelf import Shelf
from moba_core.transport.messages_pb2 import Catalog, Fetch, Model

REFETCH_SECONDS = 3.0


class Relay:
    """`ask` sends to the source, and `answer` to a peer of ours."""

    def __init__(
        self, ask: Callable[[Fetch], None], answer: Callable[[bytes, Model], None]
    ) -> None:
        self.shelf = Shelf()
        self._ask, self._answer = ask, answer
        self._announced: Catalog | None = None  # the newest, whose model is not here yet
        self._fetching: Catalog | None = None
        self._waiting: dict[bytes, list[bytes]] = {}
        self._asked = 0.0

    def announce(self, catalog: Catalog) -> None:
        """A source's catalog. If it is news, it is offered onwards once its model is here."""
        # A source answers in order, so by now an old question or its answer has been lost.
        if self._waiting and time.monotonic() - self._asked > REFETCH_SECONDS:
            for digest in self._waiting:
                self._send_fetch(digest)
        known = self._announced or self._fetching or self.shelf.catalog
        if catalog.latest and (known is None or _version(catalog) > _version(known)):
            self._announced = catalog
            self._fetch_announced()

    def request(self, peer: bytes, digest: bytes) -> None:
        if onnx := self.shelf.get(digest):
            self._answer(peer, Model(hash=digest, onnx=onnx))
        elif peer not in (waiting := self._fetch(digest)):
            waiting.append(peer)

    def receive(self, model: Model) -> None:
        """The source's answer. A model that fails its hash is reported as missing."""
        if model.hash not in self._waiting:
            return
        intact = self.shelf.put(model.hash, model.onnx)
        for peer in self._waiting.pop(model.hash):
            self._answer(peer, model if intact else Model(hash=model.hash))
        if self._fetching and self._fetching.latest == model.hash:
            if intact:
                self.shelf.offer(self._fetching)
            self._fetching = None
            self._fetch_announced()

    def _fetch_announced(self) -> None:
        # One at a time: a slow link skips versions, and does not queue them up.
        if self._announced and not self._fetching:
            self._fetching, self._announced = self._announced, None
            self._fetch(self._fetching.latest)

    def _fetch(self, digest: bytes) -> list[bytes]:
        if digest not in self._waiting:
            self._send_fetch(digest)
        return self._waiting.setdefault(digest, [])

    def _send_fetch(self, digest: bytes) -> None:
        self._asked = time.monotonic()
        self._ask(Fetch(hash=digest))


def _version(catalog: Catalog) -> tuple[int, int]:
    return catalog.restart, catalog.update

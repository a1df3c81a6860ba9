"""The peers that want to hear of each new catalog on a shelf."""

import time

from moba_core.shelf import Shelf
from moba_core.transport.messages_pb2 import Catalog
from moba_core.transport.sockets import ASK_AGAIN_SECONDS, Server

LAPSE_SECONDS = 5 * ASK_AGAIN_SECONDS


class Subscribers:
    def __init__(self, server: Server, shelf: Shelf) -> None:
        self._server, self._shelf = server, shelf
        self._heard: dict[bytes, float] = {}
        self._announced: Catalog | None = None

    def note(self, peer: bytes) -> None:
        """Always answers, because silence sends a subscriber to another source."""
        self._heard[peer] = time.monotonic()
        self._server.send(peer, self._shelf.catalog or Catalog())

    def announce(self) -> None:
        """Tell them all, if the shelf has a new catalog."""
        catalog = self._shelf.catalog
        if catalog is None or catalog is self._announced:
            return
        self._announced, oldest = catalog, time.monotonic() - LAPSE_SECONDS
        self._heard = {peer: at for peer, at in self._heard.items() if at > oldest}
        for peer in self._heard:
            self._server.send(peer, catalog)

"""The models that a peer has on offer, by hash."""

import hashlib
from collections import deque

from moba_core.transport.messages_pb2 import Catalog

RECENT = 3  # earlier "latest" models stay a while, for a fetch that crosses an announcement


def model_hash(onnx: bytes) -> bytes:
    return hashlib.sha256(onnx).digest()


def hashes_in(catalog: Catalog) -> list[bytes]:
    return [catalog.latest, *catalog.teachers, *(each.hash for each in catalog.opponents)]


class Shelf:
    """Holds at most the recent models and the catalog's others."""

    def __init__(self) -> None:
        self.catalog: Catalog | None = None
        self._models: dict[bytes, bytes] = {}
        self._recent: deque[bytes] = deque(maxlen=RECENT)

    def get(self, digest: bytes) -> bytes | None:
        return self._models.get(digest)

    def put(self, digest: bytes, onnx: bytes) -> bool:
        """Keep a model, unless it fails its hash."""
        intact = model_hash(onnx) == digest
        if intact:
            self._models[digest] = onnx
        return intact

    def offer(self, catalog: Catalog) -> None:
        """Switch to a catalog whose latest model has been put here."""
        self.catalog = catalog
        self._recent.append(catalog.latest)
        wanted = {*self._recent, *hashes_in(catalog)}
        self._models = {key: onnx for key, onnx in self._models.items() if key in wanted}

"""Samples from many AI servers to many pools, on credit."""

from collections import deque
from collections.abc import Iterator

from moba_core.settings import DispatchConfig
from moba_core.transport.messages_pb2 import Samples
from moba_core.transport.wire import compress


class Router:
    """Holds at most `queue_messages` messages plus one per AI server, and never drops one."""

    def __init__(self, config: DispatchConfig) -> None:
        self._limit = config.queue_messages
        self._queue: deque[Samples] = deque()
        self._ready_pools: deque[int] = deque()
        self._waiting: deque[bytes] = deque()

    def ask(self, server: bytes) -> None:
        """An AI server waits for a credit. Asking twice is asking once."""
        if server not in self._waiting:
            self._waiting.append(server)

    def accept(self, samples: Samples) -> None:
        """An AI server spends its credit."""
        self._queue.append(compress(samples))

    def grant(self, pool: int) -> None:
        """A pool has room for one message."""
        if not self.has_credit(pool):
            self._ready_pools.append(pool)

    def has_credit(self, pool: int) -> bool:
        return pool in self._ready_pools

    def deliveries(self) -> Iterator[tuple[int, Samples]]:
        """Messages that can go now, each to the pool that has waited longest."""
        while self._queue and self._ready_pools:
            yield self._ready_pools.popleft(), self._queue.popleft()

    def credits(self) -> Iterator[bytes]:
        """AI servers that may play on."""
        while self._waiting and len(self._queue) < self._limit:
            yield self._waiting.popleft()

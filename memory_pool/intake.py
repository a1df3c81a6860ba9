"""Messages from many hosts into one pool, on credit."""

from collections import deque
from collections.abc import Iterator

from memory_pool.ring import PoolWriter
from moba_core.errors import RunError
from moba_core.transport.messages_pb2 import Samples
from moba_core.transport.wire import Drops, WireError

MAX_HELD = 4  # of one sender. It has one credit, and another only if its asking crossed that one.
MAX_UNFIT_IN_A_ROW = 50


class Intake:
    """Every sender may hold a credit, so a message waits here until the pool has room for it."""

    def __init__(self, writer: PoolWriter) -> None:
        self._writer, self.drops, self._unfit = writer, Drops(), 0
        self._held: deque[tuple[bytes, Samples]] = deque()
        self._asking: deque[bytes] = deque()

    @property
    def waits_for_room(self) -> bool:
        return bool(self._held or self._asking)

    def ask(self, sender: bytes) -> None:
        if sender not in self._asking:
            self._asking.append(sender)

    def accept(self, sender: bytes, samples: Samples) -> None:
        if sum(holder == sender for holder, _ in self._held) >= MAX_HELD:
            self.drops.note(WireError("samples sent without a credit"))
        else:
            self._held.append((sender, samples))
            self.ask(sender)

    def fill(self) -> None:
        while self._held and self._writer.has_room:
            try:
                self._writer.receive(self._held.popleft()[1])
                self._unfit = 0
            except WireError as error:
                self.drops.note(error)
                self._unfit += 1
                if self._unfit >= MAX_UNFIT_IN_A_ROW:
                    raise RunError(f"{self._unfit} messages in a row held {error}") from error

    def credits(self) -> Iterator[bytes]:
        """Senders that may send, if `fill` has left room."""
        while self._asking and not self._held and self._writer.has_room:
            yield self._asking.popleft()

"""The circular queue's memory, and its one writer.

There is no lock, because a killed holder would hang the other side. Sequences are numbered from 0
as they arrive, and number `n` lies in slot `n % capacity` under the stamp `n + 1`. The writer
clears a stamp before it touches the slot; the reader copies a slot and then checks its stamp.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from moba_core.config import Config
from moba_core.rollout import Layout, opaque
from moba_core.transport.messages_pb2 import Samples
from moba_core.transport.wire import from_samples


@dataclass(frozen=True)
class PoolPlan:
    """A pool's sizes, in sequences."""

    layout: Layout
    batch: int
    backlog: int
    largest_message: int
    capacity: int

    @classmethod
    def of(cls, config: Config, layout: Layout) -> PoolPlan:
        batch = layout.sequences_for(config.learner.batch_samples / max(config.run.learners, 1))
        backlog = int(batch * config.pool.backlog)
        message = layout.sequences_for(config.actor.message_samples + config.actor.rollout_steps)
        return cls(layout, batch, backlog, message, capacity=2 * (backlog + message))

    @property
    def dtype(self) -> np.dtype:
        return np.dtype(
            [
                ("written", "i8"),  # sequences ever put; only the writer sets it
                ("settled", "i8"),  # sequences used up or dropped; only the reader sets it
                ("stamps", "i8", self.capacity),
                ("slots", self.layout.dtype, self.capacity),
            ],
            align=True,
        )


class Ring:
    """Views into a buffer of `plan.dtype.itemsize` bytes that began as zeros."""

    def __init__(self, plan: PoolPlan, buffer: Any) -> None:
        self.plan = plan
        memory = np.frombuffer(buffer, plan.dtype, count=1)
        self.written, self.settled = memory["written"], memory["settled"]  # [1] each
        self.stamps, self.slots = memory["stamps"][0], memory["slots"][0]


class PoolWriter:
    def __init__(self, ring: Ring) -> None:
        self._ring = ring

    @property
    def has_room(self) -> bool:
        ring = self._ring
        return bool(ring.written[0] - ring.settled[0] < ring.plan.backlog)

    def receive(self, samples: Samples) -> None:
        """Put a message's rollouts. Raises WireError if it is unfit."""
        self.put(from_samples(samples, self._ring.plan.layout, self._ring.plan.largest_message))

    def put(self, batch: np.ndarray) -> None:
        """Append whole rollouts, over the oldest slots whether or not they were used."""
        ring = self._ring
        numbers = ring.written[0] + np.arange(len(batch))
        slots = numbers % ring.plan.capacity
        ring.stamps[slots] = 0
        opaque(ring.slots)[slots] = opaque(batch)
        ring.stamps[slots] = numbers + 1
        ring.written[0] += len(batch)

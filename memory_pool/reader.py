"""The learner's side of the queue: choosing rollouts by age and use."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from memory_pool.ring import Ring
from moba_core.rollout import Ending, Version, opaque, ranges
from moba_core.settings import PoolConfig

_ROLLOUT = np.dtype([(name, "i8") for name in ("first", "count", "restart", "update", "uses")])


class Draw(NamedTuple):
    batch: np.ndarray  # a private copy
    fresh: np.ndarray  # bool [sequence]: drawn for the first time


class PoolReader:
    """It starts after whatever an earlier reader has left, which is of an earlier restart."""

    def __init__(self, ring: Ring, config: PoolConfig) -> None:
        self._ring, self._config = ring, config
        self._rollouts = np.zeros(0, _ROLLOUT)  # those that may still be used, in order of arrival
        ring.settled[0] = self._scanned = int(ring.written[0])
        self._drawn = self._rollouts["first"]
        self.dropped: Counter[str] = Counter(stale=0, overwritten=0)
        """Sequences that left the pool before they had all their uses."""

    def draw(self, learner: Version) -> Draw | None:
        """Whole rollouts that fill a batch, least used first; None if there are too few."""
        ring = self._ring
        while True:
            self._scan()
            self._drop_stale(learner)
            if self._rollouts["count"].sum() < ring.plan.batch:
                return None
            chosen = self._choose()
            counts = self._rollouts["count"][chosen]
            numbers = ranges(self._rollouts["first"][chosen], counts)
            slots = numbers % ring.plan.capacity
            batch = opaque(ring.slots).take(slots).view(ring.slots.dtype)
            torn = np.repeat(chosen, counts)[ring.stamps[slots] != numbers + 1]
            if not len(torn):
                break
            self._retire(np.isin(np.arange(len(self._rollouts)), torn), "overwritten")
        fresh = np.repeat(self._rollouts["uses"][chosen] == 0, counts)
        self._rollouts["uses"][chosen] += 1
        self._drawn = self._rollouts["first"][chosen]
        self._retire(self._rollouts["uses"] >= self._config.max_reuse)
        return Draw(batch, fresh)

    def retire_drawn(self) -> None:
        """Give the last batch's rollouts no further use."""
        self._retire(np.isin(self._rollouts["first"], self._drawn))

    def _scan(self) -> None:
        """Note the rollouts that have arrived, and forget those that were written over."""
        ring = self._ring
        written = int(ring.written[0])
        if written == self._scanned:
            return
        oldest = written - ring.plan.capacity
        self._retire(self._rollouts["first"] < oldest, "overwritten")
        if (missed := oldest - self._scanned) > 0:
            # A rollout's surviving tail is still a rollout: each sequence has its own state.
            self.dropped["overwritten"] += missed
            ring.settled[0] += missed
        numbers = np.arange(max(self._scanned, oldest), written)
        last = ring.slots["ending"][numbers % ring.plan.capacity] != Ending.CONTINUES
        last[-1] = True
        ends = np.flatnonzero(last) + 1
        new = np.zeros(len(ends), _ROLLOUT)
        new["count"] = np.diff(ends, prepend=0)
        new["first"] = numbers[ends - new["count"]]
        new["restart"] = ring.slots["restart"][new["first"] % ring.plan.capacity]
        new["update"] = ring.slots["updates"][new["first"] % ring.plan.capacity, 0]
        self._rollouts = np.concatenate([self._rollouts, new])
        self._scanned = written

    def _drop_stale(self, learner: Version) -> None:
        too_old = learner.update - self._rollouts["update"] > self._config.max_staleness
        self._retire(too_old | (self._rollouts["restart"] != learner.restart), "stale")

    def _choose(self) -> np.ndarray:
        rollouts = self._rollouts
        sign = 1 if self._config.order == "oldest" else -1
        # Half the ring is as much as a writer with room can run ahead. So if rollouts that have
        # sunk into the other half go first, in order of arrival, none is ever written over.
        urgency = rollouts["first"].clip(max=self._scanned - self._ring.plan.capacity // 2)
        order = np.lexsort(
            (sign * rollouts["first"], sign * rollouts["update"], rollouts["uses"], urgency)
        )
        enough = np.searchsorted(np.cumsum(rollouts["count"][order]), self._ring.plan.batch)
        return order[: enough + 1]

    def _retire(self, leaving: np.ndarray, reason: str | None = None) -> None:
        if sequences := int(self._rollouts["count"][leaving].sum()):
            self._ring.settled[0] += sequences
            self._rollouts = self._rollouts[~leaving]
            if reason:
                self.dropped[reason] += sequences

"""A learner's routine, without its sockets: draw, update, publish and report."""

import logging
import time
from collections.abc import Callable
from enum import Enum, auto
from statistics import fmean
from typing import Any

import numpy as np
import torch

from memory_pool.reader import Draw, PoolReader
from moba_core.errors import Diverged
from moba_core.rollout import Ending
from rl_learner.learner import Learner
from rl_learner.publisher import Release

log = logging.getLogger(__name__)

REPORT_SECONDS = 2.0
EXPLAIN_WAIT_SECONDS, EXPLAIN_WAIT_TRIES = 10.0, 1000
MAX_SKIPS_IN_A_ROW = 50


class Progress(Enum):
    UPDATED = auto()
    STARVED = auto()  # some learner's pool has too few usable samples
    DONE = auto()


class Trainer:
    """All learners call `step` together and get the same answer. Only the master publishes."""

    def __init__(
        self,
        learner: Learner,
        pool: PoolReader,
        publish: Callable[[Release], object],
        report: Callable[[dict[str, Any]], None],
    ) -> None:
        self._learner, self._pool, self._publish, self._report = learner, pool, publish, report
        self._is_master = learner.allreduce.rank == 0
        self._draw: Draw | None = None
        self._metrics: list[dict[str, float]] = []
        self._outcomes: list[tuple[int, int]] = []
        self._skips_in_a_row = self._waits = 0
        self._snapshot_at = self._reported_at = learner.samples
        self._reported = self._fed = time.monotonic()
        self._first_update = learner.version.update + 1
        self._last_row: dict[str, float] = {}
        self.latest: dict[str, float] | None = None
        """The metrics of the last update, or None if it was skipped."""
        self._release(snapshot=True)
        self._send_report()

    def step(self, stop: bool = False) -> Progress:
        """Make one update if every learner can. Any learner's `stop` ends all of them."""
        learner = self._learner
        self._draw = self._draw or self._pool.draw(learner.version)
        votes = torch.tensor([stop, self._draw is None], dtype=torch.float32, device=learner.device)
        stopping, starved = learner.allreduce.sum(votes).tolist()
        if stopping or learner.samples >= learner.config.run.last_sample:
            self._send_report()
            if learner.samples > self._snapshot_at:
                self._release(snapshot=True)
            return Progress.DONE
        if starved or self._draw is None:
            self._explain_wait(int(starved))
            return Progress.STARVED

        self._note_outcomes(*self._draw)
        metrics, self._draw = learner.update(*self._draw), None
        self.latest, self._fed, self._waits = metrics, time.monotonic(), 0
        self._skips_in_a_row = 0 if metrics else self._skips_in_a_row + 1
        if self._skips_in_a_row >= MAX_SKIPS_IN_A_ROW:
            raise Diverged(f"{MAX_SKIPS_IN_A_ROW} updates in a row had a non-finite gradient")
        if metrics:
            self._metrics.append(metrics)
            if 0 < learner.config.learner.stop_kl < metrics["kl"]:
                self._pool.retire_drawn()
            every = learner.config.run.snapshot_samples
            snapshot = learner.samples // every > self._snapshot_at // every
            if snapshot or learner.version.update % learner.config.learner.publish_updates == 0:
                self._release(snapshot)
        is_first = learner.version.update == self._first_update
        if is_first or self._fed - self._reported > REPORT_SECONDS:
            self._send_report()
        return Progress.UPDATED

    def recent(self) -> dict[str, float]:
        """The samples' age and their reuse, as last reported."""
        return {name: x for name, x in self._last_row.items() if name in ("lag", "reuse")}

    def _release(self, snapshot: bool) -> None:
        if snapshot:
            self._snapshot_at = self._learner.samples
        outcomes, self._outcomes = self._outcomes, []
        if self._is_master:
            self._publish(Release.of(self._learner, snapshot, outcomes))

    def _note_outcomes(self, batch: np.ndarray, fresh: np.ndarray) -> None:
        tags, outcomes = batch["opponent"], batch["outcome"]
        ended = fresh & (batch["ending"] == Ending.TERMINATED) & (tags != 0)
        self._outcomes += zip(tags[ended].tolist(), outcomes[ended].tolist(), strict=True)

    def _explain_wait(self, starved: int) -> None:
        self._waits += 1
        if self._waits > EXPLAIN_WAIT_TRIES and time.monotonic() - self._fed > EXPLAIN_WAIT_SECONDS:
            self._fed = time.monotonic()
            log.warning(
                "waiting: %d pool(s) hold too few usable samples; this one has dropped %s",
                starved,
                dict(self._pool.dropped),
            )

    def _send_report(self) -> None:
        learner, metrics = self._learner, self._metrics
        seconds, samples = time.monotonic() - self._reported, learner.samples - self._reported_at
        self._metrics, self._reported, self._reported_at = [], time.monotonic(), learner.samples
        self._last_row = {name: fmean(m[name] for m in metrics) for name in (metrics or [{}])[0]}
        if steps := self._last_row.pop("steps", 0):
            self._last_row["reuse"] = steps * len(metrics) / max(samples, 1)
        if self._is_master:
            self._report(
                {
                    "kind": "train",
                    "samples": learner.samples,
                    **({"samples_per_second": round(samples / seconds)} if metrics else {}),
                    "updates": learner.version.update,
                    "skipped_updates": learner.skipped,
                    "parameters": sum(p.numel() for p in learner.parameters),
                    "device": learner.device.type,
                    "precision": "bf16" if learner.bf16 else "fp32",
                    "learning_rate": learner.learning_rate,
                    **{f"dropped/{why}": count for why, count in self._pool.dropped.items()},
                    **self._last_row,
                }
            )

"""The speed, CPU use and memory of a real pipeline run, over all of its processes."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from moba_app.launch.machine import usable_cores
from moba_app.launch.status import Status
from moba_app.studies.trial import run_until
from moba_core.config import Config


@dataclass(frozen=True)
class Throughput:
    samples_per_cpu_second: float
    samples_per_second: float
    busy: float
    """The share of the usable cores' time."""
    memory_mb: float
    """At the end. Pages that processes share count once, where the system can tell."""
    first_update_seconds: float
    parameters: int | None
    device: str | None
    precision: str | None


class _Mark(NamedTuple):
    samples: int
    seconds: float
    cpu_seconds: float


def family() -> list[psutil.Process]:
    """This process and all that it has started."""
    launcher = psutil.Process()
    return [launcher, *launcher.children(recursive=True)]


def memory_mb() -> float:
    usage = [process.memory_full_info() for process in family()]
    return sum(getattr(each, "pss", each.rss) for each in usage) / 1e6


class _Observer:
    def __init__(self, warm_up: int, seconds: float) -> None:
        self._warm_up, self._seconds, self._began = warm_up, seconds, time.monotonic()
        self._first_update = 0.0
        self._samples = 0
        self._start: _Mark | None = None
        self.result: Throughput | None = None

    def note(self, _: Path, status: Status) -> None:
        if self.result or status.samples == self._samples:  # no learner's report
            return
        self._samples, now = status.samples, time.monotonic() - self._began
        self._first_update = self._first_update or now
        if status.samples < self._warm_up:
            return
        mark = _Mark(status.samples, now, sum(sum(each.cpu_times()[:2]) for each in family()))
        self._start = self._start or mark
        samples, seconds, cpu_seconds = (b - a for a, b in zip(self._start, mark, strict=True))
        if seconds > self._seconds:
            self.result = Throughput(
                samples / cpu_seconds,
                samples / seconds,
                cpu_seconds / seconds / usable_cores(),
                memory_mb(),
                self._first_update,
                status.parameters,
                status.device,
                status.precision,
            )


def time_pipeline(config: Config, warm_up: int, seconds: float) -> Throughput:
    """Train `warm_up` samples, and then time `seconds`."""
    observer = _Observer(warm_up, seconds)
    config = config.changed("run.lag=0", "run.lockstep=false")
    run_until(config, lambda: observer.result is not None, observer.note)
    assert observer.result
    return observer.result

"""Telling from a role's beats how it is doing, and whether it hangs."""

from collections import deque
from contextlib import suppress

import psutil

from moba_core.transport.messages_pb2 import Beat

BUSY_PATIENCE = 60  # times the patience: compiling the game, or one large update, takes long
WINDOW_BEATS = 12
_IDLE_SHARE = 0.1
_WORKING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
_STOPPED = (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)
_RATES = {"samples": "samples_per_second", "cpu_seconds": "busy", "starved_seconds": "starved"}


class Vitals:
    """With `waits_for_peers`, sleep is no sign of a hang: the allreduce has its own time-out."""

    def __init__(self, pid: int | None, patience: float, waits_for_peers: bool = False) -> None:
        self._pid, self._patience, self._waits_for_peers = pid, patience, waits_for_peers
        self._beats: deque[Beat] = deque(maxlen=WINDOW_BEATS)
        self._silent = self._idle = self._cpu_seconds = 0.0
        self.worked_seconds = 0.0
        """Since its first beat."""

    @property
    def alive(self) -> bool:
        return bool(self._beats) and self._idle < self._patience / 2

    def note(self, beat: Beat) -> None:
        self._beats.append(beat)
        self._silent = self._idle = 0.0

    def hangs(self, elapsed: float) -> bool:
        """Call it each turn, with the time since the last."""
        self._silent += elapsed
        self.worked_seconds += elapsed if self._beats else 0
        if self._silent > 1 and self._is_idle(elapsed):
            self._idle += elapsed
        return self._idle > self._patience or self._silent > BUSY_PATIENCE * self._patience

    def figures(self) -> dict[str, float]:
        """Rates over the last few seconds, and the latest of all else."""
        if len(self._beats) < 2:
            return {}
        first, last = dict(self._beats[0].totals), dict(self._beats[-1].totals)
        seconds = last.pop("seconds") - first["seconds"]
        figures = dict(self._beats[-1].gauges)
        for name, total in last.items():
            rate = (total - first.get(name, 0)) / seconds
            figures[_RATES.get(name, name)] = rate if name in _RATES else total
        if "fill" in figures:  # it swings with each batch
            figures["fill"] = sum(beat.gauges["fill"] for beat in self._beats) / len(self._beats)
        return {name: round(figure, 3) for name, figure in figures.items()}

    def _is_idle(self, elapsed: float) -> bool:
        with suppress(psutil.Error):
            process = psutil.Process(self._pid)
            status = process.status()
            before, self._cpu_seconds = self._cpu_seconds, sum(process.cpu_times()[:2])
            asleep = status not in _WORKING and self._cpu_seconds - before <= _IDLE_SHARE * elapsed
            may_sleep = self._waits_for_peers or not self._beats  # as on a slow network disk
            return status in _STOPPED or (asleep and not may_sleep)
        return False

"""The CPU time of each stage of training, from a real lockstep run."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

from moba_app.studies.trial import run_until
from moba_core.config import Config

STAGES = {
    "simulator": ["game_env.moba.game.MobaGames.step", "game_env.moba.game.MobaGames.reset"],
    "inference": ["ai_server.inference.Model.decide"],
    "sampling": ["ai_server.actor.Actor.play"],
    "packing": ["moba_app.launch.lockstep.to_samples", "dispatch.router.Router.accept"],
    "pool": ["memory_pool.ring.PoolWriter.receive", "memory_pool.reader.PoolReader.draw"],
    "learner": ["rl_learner.learner.Learner.update"],
    "publishing": [
        "rl_learner.publisher.Release.of",
        "rl_learner.publisher.Publisher.publish",
        "ai_server.inference.Model.__init__",
    ],
}
"""The calls that make up each stage. A call inside another counts only for itself."""


@dataclass(frozen=True)
class StageTimes:
    microseconds: dict[str, float]
    """Of CPU time per trained sample. `other` is what no stage covers."""
    bottleneck: str
    samples_per_cpu_second: float
    wire_bytes_per_step: float


class _Meter:
    """Its window runs from the update that ends the warm-up to the latest one."""

    def __init__(self, warm_up: int) -> None:
        self._warm_up, self._stack, self._since = warm_up, ["other"], time.process_time()
        self._totals: defaultdict[str, float] = defaultdict(float)  # seconds by stage, and counts
        self._start: defaultdict[str, float] | None = None
        self.window: dict[str, float] = {}

    @property
    def seconds(self) -> dict[str, float]:
        return {stage: self.window.get(stage, 0.0) for stage in (*STAGES, "other")}

    def timed(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            self._charge()
            self._stack.append(stage)
            result = function(*arguments, **keywords)
            self._charge()
            self._stack.pop()
            self._count(function.__name__, arguments, result)
            return result

        return call

    def _charge(self) -> None:
        before, self._since = self._since, time.process_time()
        self._totals[self._stack[-1]] += self._since - before

    def _count(self, name: str, arguments: tuple[Any, ...], result: Any) -> None:
        totals = self._totals
        if name == "play":
            totals["steps"] += int(result["length"].sum())
        elif name == "receive":
            totals["bytes"] += arguments[1].ByteSize()
        elif name == "update":
            totals["samples"] = arguments[0].samples
            if totals["samples"] >= self._warm_up:
                start = self._start = self._start or totals.copy()
                self.window = {key: total - start[key] for key, total in totals.items()}


@contextmanager
def _metered(meter: _Meter) -> Iterator[None]:
    with ExitStack() as patches:
        for stage, calls in STAGES.items():
            for name in calls:
                patches.enter_context(patch(name, meter.timed(stage, resolve_name(name))))
        yield


def time_stages(config: Config, warm_up: int, seconds: float) -> StageTimes:
    """Train `warm_up` samples, and then time `seconds` of CPU time."""
    meter = _Meter(warm_up)
    config = config.changed("run.lockstep=true", "run.eval_games=0", "run.ai_servers=1")
    with _metered(meter):
        run_until(config, lambda: sum(meter.seconds.values()) > seconds)
    microseconds = {k: 1e6 * spent / meter.window["samples"] for k, spent in meter.seconds.items()}
    return StageTimes(
        microseconds,
        bottleneck=max(microseconds, key=microseconds.__getitem__),
        samples_per_cpu_second=1e6 / sum(microseconds.values()),
        wire_bytes_per_step=meter.window["bytes"] / meter.window["steps"],
    )

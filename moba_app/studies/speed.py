"""How fast a config trains on this machine, and where the time goes."""

from collections.abc import Callable
from dataclasses import dataclass

from moba_app.launch.machine import usable_cores
from moba_app.studies.stages import StageTimes, time_stages
from moba_app.studies.throughput import Throughput, time_pipeline
from moba_core.config import Config
from moba_core.errors import UserError

SIZES = {"small": 1 / 4, "configured": 1, "large": 4}
"""Factors on the games, the message and the batch."""
WARM_UP_STEPS = 200  # of each game: by then minions fight


@dataclass(frozen=True)
class SizeSpeed:
    size: str
    games: int
    batch_samples: int
    lockstep: StageTimes
    pipeline: Throughput


@dataclass(frozen=True)
class Speed:
    cores: int
    bottleneck: str
    """The costliest stage at the configured size."""
    sizes: list[SizeSpeed]


def measure_speed(
    config: Config, seconds: float = 10, on_progress: Callable[[int, str], object] = lambda *_: None
) -> Speed:
    """Train at each size, in lockstep and as a pipeline, and time `seconds` of each run.

    `on_progress` gets the number of finished runs, of `2 * len(SIZES)`, and the next one's name.
    """
    if not 0 < seconds <= 3600:
        raise UserError("seconds must be above 0 and at most 3600")
    configs = {size: _scaled(config, factor) for size, factor in SIZES.items()}
    # All pipelines go first: lockstep loads torch here, which would count as their memory.
    pipelines, sizes = {}, []
    for done, (size, scaled) in enumerate(configs.items()):
        on_progress(done, f"{size} pipeline")
        pipelines[size] = time_pipeline(scaled, warm_up(scaled), seconds)
    for done, (size, scaled) in enumerate(configs.items(), len(configs)):
        on_progress(done, f"{size} lockstep")
        stages = time_stages(scaled, warm_up(scaled), seconds)
        batch = scaled.learner.batch_samples
        sizes.append(SizeSpeed(size, scaled.actor.games, batch, stages, pipelines[size]))
    return Speed(usable_cores(), sizes[1].lockstep.bottleneck, sizes)


def warm_up(config: Config) -> int:
    return 2 * config.actor.games * WARM_UP_STEPS


def _scaled(config: Config, factor: float) -> Config:
    actor, learner = config.actor, config.learner
    least = config.network.sequence_steps * max(config.run.learners, 1)
    return config.changed(
        f"actor.games={max(round(factor * actor.games), 1)}",
        f"actor.message_samples={max(round(factor * actor.message_samples), 1)}",
        f"learner.batch_samples={max(round(factor * learner.batch_samples), least)}",
    )

"""How long the rest of a study will take."""

import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from moba_app.launch.machine import keep_freed_memory
from moba_app.studies.experiment.plan import Plan
from moba_app.studies.experiment.trials import match, train
from moba_core.config import Config
from moba_core.run_folder import RunFolder

TIMED_SECONDS = 2.0
WARM_UP_UPDATES = 4


@dataclass(frozen=True)
class Forecast:
    cells: int
    cells_left: int
    workers: int
    seconds: float


def forecast(plan: Plan, workers: int) -> Forecast:
    """From each condition's finished cells, or else from a few seconds of its training."""
    cells, costs = plan.cells(), []
    for condition in plan.study.conditions:
        own = [cell for name, cell in cells if name == condition]
        spent = [cell.result()["seconds"] for cell in own if cell and cell.done]
        if left := len(own) - len(spent):
            costs += [fmean(spent) if spent else _probe(plan, condition)] * left
    return Forecast(len(cells), len(costs), workers, max([sum(costs) / workers, *costs]))


def _probe(plan: Plan, condition: str) -> float:
    """A cell's seconds, in the condition's own settings."""
    config, panel = plan.study.conditions[condition], plan.design.panel
    with TemporaryDirectory(prefix="moba-") as out:
        folder = RunFolder(Path(out))
        training = config.run.samples * _seconds_per_sample(config, folder)
        model = folder.newest_model()
        match(model, panel.players[-1], config.game, 2, (0,))  # it may have to compile
        began = time.perf_counter()
        for player in (panel.players[0], panel.players[-1]):  # games between equals are longer
            match(model, player, config.game, panel.games, (0,))
        scoring = (time.perf_counter() - began) / 2
    matches = (panel.points + 1) * len(panel.players)
    return training + scoring * matches


def _seconds_per_sample(config: Config, folder: RunFolder) -> float:
    marks: list[tuple[float, float]] = []  # the time and the samples, whenever those grow

    def note(metrics: dict[str, float]) -> None:
        if not marks or metrics["samples"] > marks[-1][1]:
            marks.append((time.perf_counter(), metrics["samples"]))

    def is_timed() -> bool:
        timed = marks[WARM_UP_UPDATES:]
        return len(timed) > 1 and timed[-1][0] - timed[0][0] > TIMED_SECONDS

    keep_freed_memory()
    endless = [f"run.{key}={10**15}" for key in ("samples", "snapshot_samples")]
    config = config.changed(*endless, "learner.learning_rate=0")  # so that it cannot diverge
    train(config, folder, should_stop=is_timed, on_update=note)
    (began, first), (ended, last) = marks[WARM_UP_UPDATES], marks[-1]
    return (ended - began) / (last - first)

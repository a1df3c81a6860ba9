"""Trained samples per CPU-second of the laptop preset, over all of its processes.

python benchmarks/pipeline.py [section.key=value ...]

Start-up and the first million samples are left out.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from moba_app.launch.status import Status
from moba_app.launch.training import train
from moba_core.config import load_config

WARM_UP, SAMPLES = 1_000_000, 4_000_000


def cpu_seconds() -> float:
    launcher = psutil.Process()
    return sum(sum(each.cpu_times()[:2]) for each in [launcher, *launcher.children(recursive=True)])


def main(settings: list[str]) -> None:
    config = load_config(settings=[f"run.samples={SAMPLES}", *settings])
    marks: dict[int, tuple[float, float]] = {}

    def note(_: Path, status: Status) -> None:
        if WARM_UP <= status.samples < config.run.samples:
            marks.setdefault(status.samples, (cpu_seconds(), time.monotonic()))

    with tempfile.TemporaryDirectory() as out:
        train(config, out, note)
    first, last = min(marks), max(marks)
    per_cpu, per_second = (last - first) / np.subtract(marks[last], marks[first])
    print(f"{per_cpu:,.0f} samples per CPU-second, {per_second:,.0f} per second")


if __name__ == "__main__":
    main(sys.argv[1:])

"""Train for ten times the usual length, and print the memory of all processes as it goes.

python benchmarks/memory.py RUN [section.key=value ...]
"""

import sys

from moba_app.launch.training import train
from moba_app.studies.throughput import memory_mb
from moba_core.config import load_config

LENGTH, READINGS = 10, 30

if __name__ == "__main__":
    usual = load_config().run.samples
    config = load_config(settings=[f"run.samples={LENGTH * usual}", *sys.argv[2:]])
    due = [config.run.samples * (reading + 0.5) / READINGS for reading in range(READINGS)]

    def note(_, status):
        if due and status.samples >= due[0]:
            due.pop(0)
            print(f"{status.samples},{status.seconds / 60:.1f},{memory_mb():.0f}", flush=True)

    print("samples,minutes,memory_mb")
    train(config, sys.argv[1], note)

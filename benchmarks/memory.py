"""Train for ten times the usual length, and print the memory of all processes as it goes.

python benchmarks/memory.py RUN [section.key=value ...]

If RUN exists, it is resumed for that much more.
"""

import sys
from pathlib import Path

LENGTH, READINGS = 10, 30

if __name__ == "__main__":  # every role imports this file, so an import above would count each time
    from moba_app.launch.training import train
    from moba_app.studies.throughput import memory_mb
    from moba_core.config import load_config
    from moba_core.run_folder import RunFolder

    run, length = RunFolder(Path(sys.argv[1])), LENGTH * load_config().run.samples
    done = int(run.checkpoints()[-1].stem) if run.checkpoints() else 0
    settings = [f"run.samples={done + length}", *sys.argv[2:]]
    config = load_config(file=run.config if done else None, settings=settings)
    due = [done + length * (reading + 0.5) / READINGS for reading in range(READINGS)]

    def note(_, status):
        if due and status.samples >= due[0]:
            due.pop(0)
            print(f"{status.samples},{status.seconds / 60:.1f},{memory_mb():.0f}", flush=True)

    print("samples,minutes,memory_mb")
    train(config, run.path, note, resume=bool(done))

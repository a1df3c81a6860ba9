"""Run moba and its peers in turn, and print each median, range and ratio.

    benchmarks/peers/install.sh DIR
    python benchmarks/peers/compare.py DIR [section.key=value ...]

A peer gets a game that costs nothing, and our observation size, heads, LSTM, parameter count,
batch, passes and allocator settings. Short pilots choose its fastest settings. Peers compute in
fp32, since neither has another precision on a CPU. Run it on an idle machine.
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from game_env.moba.spec import SPEC
from moba_app.launch.machine import MALLOC_THRESHOLDS
from moba_app.studies.speed import warm_up
from moba_app.studies.throughput import time_pipeline
from moba_core.config import load_config

HERE = Path(__file__).absolute().parent
ROUNDS, SECONDS = 3, 15
TRAINERS = {"pufferlib": "train_pufferlib.py", "sample-factory": "train_sample_factory.py"}
ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1"}
ENVIRONMENT |= {f"MALLOC_{name}_THRESHOLD_": str(size) for name, size in MALLOC_THRESHOLDS.items()}


def last_number(python, script, *arguments):
    with tempfile.TemporaryDirectory() as folder:  # PufferLib writes where it runs
        command = [python, script, *arguments]
        run = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    return float(run.stdout.split()[-1])


def fastest_settings(train, config):
    least = config.learner.batch_samples // config.network.sequence_steps
    choices = itertools.product((least, 4 * least), (False, True))
    pilots = [{"agents": agents, "onednn": onednn} for agents, onednn in choices]
    return max(pilots, key=lambda settings: train(settings | {"samples": 150_000}))


def main(venvs, settings):
    config = load_config(settings=settings)
    exact = config.changed("learner.precision=fp32")
    first = time_pipeline(config, 1, 1)  # fills the caches
    terms = {
        "observation": SPEC.observation_size,
        "heads": [head.size for head in SPEC.heads],
        "lstm": config.network.lstm_width,
        "parameters": first.parameters,
        "sequence": config.network.sequence_steps,
        "batch": config.learner.batch_samples,
        "passes": config.pool.max_reuse,
        "warm_up": 30_000,
    }

    def ours(config):
        return time_pipeline(config, warm_up(config), SECONDS).samples_per_cpu_second

    def peer(name):
        def train(settings):
            script = HERE / TRAINERS[name]
            return last_number(venvs / name / "bin/python", script, json.dumps(terms | settings))

        best = fastest_settings(train, config)
        print(name, "is fastest with", best, flush=True)
        return lambda: train(best | {"samples": 450_000})

    trainers = {
        f"moba, learning in {first.precision}": lambda: ours(config),
        "moba, all in fp32": lambda: ours(exact),
        **{name: peer(name) for name in TRAINERS},
    }
    games = {
        "moba's game": lambda: last_number(sys.executable, HERE.parent / "simulator.py", *settings),
        "pufferlib's MOBA": lambda: last_number(
            venvs / "pufferlib/bin/python", HERE / "step_pufferlib_moba.py"
        ),
    }
    for contest in (trainers, games):
        rounds = [[measure() for measure in contest.values()] for _ in range(ROUNDS)]
        rates = dict(zip(contest, zip(*rounds, strict=True), strict=True))
        medians = {name: statistics.median(x) for name, x in rates.items()}
        for name, x in rates.items():
            print(f"{name}: {medians[name]:,.0f} ({min(x):,.0f} to {max(x):,.0f}) per CPU-second")
        for a, b in itertools.product(medians, repeat=2):
            if a.startswith("moba") and not b.startswith("moba"):
                print(f"  {a} / {b}: {medians[a] / medians[b]:.2f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), sys.argv[2:])

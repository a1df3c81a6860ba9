"""Count the samples until a run beats the normal bot in 90%, with some number of AI servers.

python benchmarks/scaling.py RUN AI_SERVERS SEED

It trains as a pipeline until a snapshot passes, or 16M samples. An existing RUN is only scored.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from moba_app.arena.match import evaluate
from moba_app.launch.training import train
from moba_core.config import load_config
from moba_core.run_folder import RunFolder

SCHEDULE, LIMIT, GAMES, GOAL = 40_000_000, 16_000_000, 400, 0.9


def samples_to_goal(run, is_training):
    """Interpolated between the first snapshot that passes and the one before; None if none does."""
    points = [(0, 0.0)]  # the first model is untrained
    while (more := is_training()) | (len(models := run.models()) > len(points)):
        if len(models) <= len(points):
            time.sleep(more)
            continue
        model = models[len(points)]
        points.append((int(model.stem), evaluate(model, "bot:normal", GAMES, seed=1).win_rate))
        print(*points[-1], flush=True)
        (before, low), (after, high) = points[-2:]
        if high >= GOAL:
            return round(before + (after - before) * (GOAL - low) / (high - low))
        if after >= LIMIT:
            break
    return None


if __name__ == "__main__":
    run, servers, seed = RunFolder(Path(sys.argv[1])), *sys.argv[2:]
    settings = [f"run.samples={SCHEDULE}", f"run.ai_servers={servers}", f"run.seed={seed}"]
    config = load_config(settings=[*settings, "run.eval_games=0", "run.patience_seconds=120"])
    training = not run.path.exists()
    with ThreadPoolExecutor(1) as scorer:
        answer = scorer.submit(samples_to_goal, run, lambda: training)
        try:
            if training:
                train(config, run.path, should_stop=answer.done)
        finally:
            training = False
    print(f"samples until {GOAL:.0%}: {answer.result()}")

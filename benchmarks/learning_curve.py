"""Score a run's snapshots against the bots, and draw the learning curve.

python benchmarks/learning_curve.py RUN OUT    writes OUT.csv and OUT.png
"""

import csv
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from moba_app.arena.match import evaluate
from moba_core.run_folder import RunFolder

GAMES = 200
MILLIONS = (0, 2, 4, 6, 10, 14, 20, 30, 40, 50, 60, 70, 80, 90, 100)
COLOURS = {"bot:normal": "#0072b2", "bot:hard": "#d55e00"}


def main(run: Path, out: Path) -> None:
    models = RunFolder(run).models()
    samples = np.array([int(model.stem) for model in models])
    chosen = sorted({int(np.abs(samples - millions * 1e6).argmin()) for millions in MILLIONS})
    figure, axes = plt.subplots(figsize=(7, 3.6), layout="constrained")
    with out.with_suffix(".csv").open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["opponent", "samples", "games", "win_rate", "low", "high"])
        for bot, colour in COLOURS.items():
            scores = [evaluate(models[index], bot, GAMES, seed=index) for index in chosen]
            rates = np.array([(score.win_rate, *score.interval) for score in scores])
            for count, row in zip(samples[chosen], rates, strict=True):
                table.writerow([bot, count, GAMES, *row.round(3)])
            x, (rate, low, high) = samples[chosen] / 1e6, 100 * rates.T
            axes.plot(x, rate, "o-", color=colour, markersize=3, label=f"against {bot}")
            axes.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
    axes.set(xlabel="samples (millions)", ylabel="win rate (%), with 95% interval", ylim=(-2, 102))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(out.with_suffix(".png"), dpi=110)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

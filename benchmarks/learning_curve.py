"""Score runs' snapshots against the bots, and draw that against samples and minutes.

python benchmarks/learning_curve.py OUT RUN...    writes OUT.csv and OUT.png; a seed per run
"""

import csv
import sys
from itertools import cycle
from pathlib import Path

import matplotlib.pyplot as plt

from moba_app.arena.match import evaluate
from moba_app.launch.status import read_metrics, read_status
from moba_core.config import load_config
from moba_core.run_folder import RunFolder

GAMES = 200
PERCENTS = (0, 2, 4, 7, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 100)
COLOURS = {"bot:normal": "#0072b2", "bot:hard": "#d55e00"}


def rows_of(run):
    seed, total = load_config(file=RunFolder(run).config).run.seed, read_status(run).samples
    seconds = {r["samples"]: r["seconds"] for r in read_metrics(run) if r["kind"] == "snapshot"}
    nearest = {min(seconds, key=lambda n: abs(n - total * p / 100)): p for p in PERCENTS}
    for samples, percent in nearest.items():
        for bot in COLOURS:
            score = evaluate(RunFolder(run).model(samples), bot, GAMES, seed=percent)
            low, high = score.interval
            figures = {"minutes": seconds[samples] / 60, "win_rate": score.win_rate}
            figures |= {"low": low, "high": high}
            point = {"seed": seed, "opponent": bot, "samples": samples, "games": GAMES}
            yield point | {name: round(x, 3) for name, x in figures.items()}


def draw(rows, path):
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    for axes, key, unit in zip(panels, ("samples", "minutes"), (1e6, 1), strict=True):
        for bot, colour in COLOURS.items():
            for seed, marker in zip(sorted({row["seed"] for row in rows}), cycle("os^Dv")):
                line = [row for row in rows if (row["seed"], row["opponent"]) == (seed, bot)]
                x = [row[key] / unit for row in line]
                rate, low, high = ([100 * r[k] for r in line] for k in ("win_rate", "low", "high"))
                label = f"{bot}, seed {seed}"
                axes.plot(x, rate, marker=marker, color=colour, markersize=4, lw=1, label=label)
                axes.fill_between(x, low, high, color=colour, alpha=0.1, linewidth=0)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    panels[0].set(xlabel="samples (millions)", ylabel="wins (%), with 95% interval", ylim=(-2, 102))
    panels[1].set(xlabel="minutes since the command")
    figure.legend(*panels[0].get_legend_handles_labels(), frameon=False, loc="outside right center")
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    out, *runs = map(Path, sys.argv[1:])
    rows = [row for run in runs for row in rows_of(run)]
    with out.with_suffix(".csv").open("w", newline="") as file:
        table = csv.DictWriter(file, rows[0], lineterminator="\n")
        table.writeheader()
        table.writerows(rows)
    draw(rows, out.with_suffix(".png"))

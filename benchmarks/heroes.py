"""Train each hero alone by self-play, and score it against the hard bot as each of the five.

python benchmarks/heroes.py RUNS OUT.csv [HERO...]

It resumes: a run in RUNS/HERO is not trained again, and OUT.csv keeps other heroes' rows.
Runs are in lockstep, so each takes one core and repeats exactly. Start one script per core.
Ctrl-C ends a run early, and scores it as it is.
"""

import csv
import sys
from pathlib import Path

from game_env.moba.schema import ROLES
from moba_app.arena.match import evaluate
from moba_app.launch.status import read_status
from moba_app.launch.training import train
from moba_core.config import load_config

SAMPLES, SEED, GAMES, MIRROR_GAMES = 100_000_000, 3, 400, 2000
HEADER = ["hero", "samples", "enemy", "games", "wins", "draws", "low", "high"]


def rows_of(hero, run):
    if not run.exists():
        settings = [f"game.hero={hero}", f"run.samples={SAMPLES}", f"run.seed={SEED}"]
        train(load_config(settings=[*settings, "run.lockstep=true", "run.eval_games=0"]), run)
    status = read_status(run)
    if status.state not in ("finished", "interrupted"):
        sys.exit(f"{run} is {status.state}; remove it to train it again")
    for enemy, games, seed in [*((enemy, GAMES, 1) for enemy in ROLES), (hero, MIRROR_GAMES, 2)]:
        score = evaluate(run, "bot:hard", games, seed=seed, heroes=(hero, enemy))
        interval = (f"{x:.3f}" for x in score.interval)
        yield [hero, status.samples, enemy, games, score.wins, score.draws, *interval]


if __name__ == "__main__":
    runs, out = map(Path, sys.argv[1:3])
    for hero in sys.argv[3:] or ROLES:
        new = list(rows_of(hero, runs / hero))
        old = list(csv.reader(out.read_text().splitlines()))[1:] if out.exists() else []
        rows = [row for row in old if row[0] != hero] + new
        with out.open("w", newline="") as file:
            table = csv.writer(file, lineterminator="\n")
            table.writerows([HEADER, *sorted(rows, key=lambda row: ROLES.index(row[0]))])

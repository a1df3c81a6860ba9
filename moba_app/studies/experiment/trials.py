"""A study's pieces of work: training and scoring a cell, a duel, and the panel's own games.

Each returns plain counts and means. Ratings are left to the analysis.
"""

import itertools
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from game_env.moba.game import games_of
from game_env.moba.setup import Setup, load_setup
from moba_app.arena.entrants import Entrant, find_entrant
from moba_app.arena.match import play_both_ways, play_match
from moba_app.launch.saved_config import save_config
from moba_app.launch.training import checked_spec
from moba_core.config import Config
from moba_core.errors import Diverged
from moba_core.run_folder import RunFolder
from moba_core.settings import GameConfig

SPIKE, SPIKE_WINDOW = 3, 25  # a gradient this many times the median of so many updates before it
FINAL_MODEL = "final.onnx"
_WATCHED = ("lag", "kl", "clipped", "floored", "above")


def train(config: Config, folder: RunFolder, **hooks: Any) -> None:
    """In lockstep, with `run_lockstep`'s hooks."""
    from moba_app.launch.lockstep import run_lockstep  # loads torch

    spec = checked_spec(config)
    run_lockstep(spec, partial(games_of, spec), config, folder, **hooks)


def train_cell(
    config: Config, path: Path, game: GameConfig, players: Sequence[str], points: int, games: int
) -> dict[str, Any]:
    """Train from the start, whatever `path` holds, and play the snapshots against the panel.

    From where a run diverges, its starting weights stand in for it.
    """
    shutil.rmtree(path, ignore_errors=True)
    folder, began = RunFolder(path), time.process_time()
    save_config(folder, config)
    rows: list[dict[str, Any]] = []
    updates: list[dict[str, float]] = []
    with suppress(Diverged):
        train(config, folder, report=rows.append, on_update=updates.append)
    shutil.rmtree(folder.checkpoint(0).parent)
    trained = time.process_time()

    marks = np.minimum(np.arange(points + 1) * config.run.snapshot_samples, config.run.samples)
    saved = folder.models()
    models = [next((m for m in saved if int(m.stem) >= mark), saved[0]) for mark in marks]
    shutil.copy(models[-1], path / FINAL_MODEL)
    last = next(row for row in reversed(rows) if row["kind"] == "train")
    return {
        "diverged": models[-1] == saved[0],
        "samples": marks.tolist(),
        "panel": [
            [match(model, player, game, games, (config.run.seed, point)) for player in players]
            for point, model in enumerate(models)
        ],
        "learning": summarise_updates(updates)
        | {name: last[name] for name in ("skipped_updates", "dropped/stale")},
        "precision": last["precision"],
        "training_seconds": round(trained - began, 1),
        "seconds": round(time.process_time() - began, 1),
    }


def match(
    a: str | Path, b: str | Path, game: GameConfig, games: int, seed: Sequence[int]
) -> list[int]:
    """The wins, draws and losses of `a`, which plays `game.hero`."""
    score = play_match(*_seated(a, b, game, games, seed))
    return [score.wins, score.draws, score.losses]


def duel(a: str | Path, b: str | Path, game: GameConfig, games: int, seed: int) -> list[int]:
    """Likewise. Where the two sides have different heroes, each player gets each side's."""
    return list(play_both_ways(*_seated(a, b, game, games, (seed,))))


def _seated(
    a: str | Path, b: str | Path, game: GameConfig, games: int, seed: Sequence[int]
) -> tuple[tuple[Entrant, Entrant], Setup, int, int]:
    setup = load_setup(game.hero, game.enemy_hero, game.map)
    number = int(np.random.default_rng(seed).integers(2**63))
    return (find_entrant(a), find_entrant(b)), setup, games, number


def play_panel(players: Sequence[str], game: GameConfig, games: int) -> list[list[float]]:
    """Each player's wins against each other one, plus half their draws."""
    points = np.zeros((len(players), len(players)))
    for a, b in itertools.combinations(range(len(players)), 2):
        wins, draws, losses = duel(players[a], players[b], game, games, 0)
        points[a, b], points[b, a] = wins + draws / 2, losses + draws / 2
    return points.tolist()


def summarise_updates(updates: Sequence[dict[str, float]]) -> dict[str, float]:
    """Means over a run, and what its worst updates were like."""
    if not updates:
        return {}
    series = {name: np.array([update[name] for update in updates]) for name in updates[0]}
    norms = series["gradient_norm"]
    figures = {name: x.mean() for name, x in series.items() if name.startswith(_WATCHED)}
    figures |= {
        "reuse": series["steps"].sum() / series["samples"][-1],
        "largest_kl": series["kl"].max(),
        "gradient_norm": np.median(norms),
    }
    if len(norms) > SPIKE_WINDOW:
        usual = np.median(sliding_window_view(norms[:-1], SPIKE_WINDOW), axis=1)
        jumps = norms[SPIKE_WINDOW:] / usual.clip(min=1e-12)
        figures |= {"spikes": (jumps > SPIKE).mean(), "largest_spike": jumps.max()}
    return {name: float(x) for name, x in figures.items() if np.isfinite(x)}

"""A training run from start to end."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from game_env.moba.game import training_games
from game_env.moba.setup import load_setup
from moba_app.arena.entrants import find_entrant
from moba_app.arena.match import play_match
from moba_app.launch.journal import Journal, claim_folder
from moba_app.launch.machine import fitted, keep_freed_memory
from moba_app.launch.pipeline import run_pipeline
from moba_app.launch.processes import STOP_SIGNALS
from moba_app.launch.status import Status, read_status
from moba_core.config import Config
from moba_core.errors import RunError
from moba_core.run_folder import RunFolder

EVAL_TIME_SHARE = 0.04  # snapshots go unscored rather than take more of a core than this
MAX_EVAL_REST_SECONDS = 60.0  # the first score also pays for compiling the bots


def train(
    config: Config,
    out: str | Path | None = None,
    on_progress: Callable[[Path, Status], object] = lambda *_: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Path:
    """Train a hero by self-play, and return the run's folder.

    Ctrl-C, SIGTERM, SIGHUP and `should_stop` end the run early, with a checkpoint. A script that
    calls this needs the `if __name__ == "__main__":` guard, because roles are spawned.
    """
    setup = load_setup(config.game.hero, config.game.enemy_hero, config.game.map)
    make_games = partial(training_games, setup=setup)
    spec = make_games(config.changed("actor.games=1")).spec
    find_entrant(config.run.eval_against)
    started, cpu_before = time.monotonic(), _cpu_seconds()
    config = fitted(config)
    run = run_pipeline
    if config.run.lockstep:
        from moba_app.launch.lockstep import run_lockstep as run  # loads torch

        keep_freed_memory()

    folder = claim_folder(None if out is None else Path(out))
    with closing(Journal(folder, config, spec)) as journal, _interruption() as interrupted:
        watch = _Watch(config, folder, journal, on_progress, started, interrupted)
        ending: dict[str, Any] = {"state": "failed"}

        def stopping() -> bool:
            return watch.should_stop() or should_stop()

        try:
            run(spec, make_games, config, folder, watch.report, stopping)
            if not interrupted.is_set():
                watch.score_newest()
            ending = {"state": "interrupted" if interrupted.is_set() else "finished"}
        except OSError as error:
            ending["error"] = str(error)
            raise RunError(f"{folder.path}: {error}") from error
        except Exception as error:
            ending["error"] = str(error)
            raise
        finally:
            ending["cpu_seconds"] = round(_cpu_seconds() - cpu_before, 2)
            watch.report({"kind": "end", "samples": watch.status.samples, **ending})
    return folder.path


class _Watch:
    """Records what the roles report, and scores snapshots against the chosen opponent."""

    def __init__(
        self,
        config: Config,
        folder: RunFolder,
        journal: Journal,
        on_progress: Callable[[Path, Status], object],
        started: float,
        interrupted: threading.Event,
    ) -> None:
        self._run, self._folder, self._journal = config.run, folder, journal
        self._on_progress, self._started, self._interrupted = on_progress, started, interrupted
        self._unscored = 0
        self._score_after = 0.0
        self.status = read_status(folder.path)
        on_progress(folder.path, self.status)

    def should_stop(self) -> bool:
        limit = self._run.minutes * 60
        return self._interrupted.is_set() or 0 < limit <= time.monotonic() - self._started

    def report(self, row: dict[str, Any]) -> None:
        row = {"seconds": round(time.monotonic() - self._started, 3), **row}
        self._journal.write(row)
        self.status.note(row)
        self._on_progress(self._folder.path, self.status)
        if row["kind"] == "snapshot":
            self._unscored = row["samples"]
            if time.monotonic() >= self._score_after and not self.should_stop():
                self.score_newest()

    def score_newest(self) -> None:
        run, samples, self._unscored = self._run, self._unscored, 0
        if samples and run.eval_games:
            began = time.process_time()
            pair = find_entrant(self._folder.model(samples)), find_entrant(run.eval_against)
            setup = pair[0].setup
            assert setup is not None
            score = play_match(pair, setup, run.eval_games, samples)
            rest = min((time.process_time() - began) / EVAL_TIME_SHARE, MAX_EVAL_REST_SECONDS)
            self._score_after = time.monotonic() + rest
            row = {"kind": "eval", "samples": samples, "opponent": run.eval_against}
            self.report(row | asdict(score))


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """An event that the stop signals set, in place of ending the process."""
    event = threading.Event()
    before = {}
    if threading.current_thread() is threading.main_thread():
        for number in STOP_SIGNALS:
            if not (
                number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
            ):  # nohup
                before[number] = signal.signal(number, lambda *_: event.set())
    try:
        yield event
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _cpu_seconds() -> float:
    """Of this process, and of the children that have ended."""
    return sum(os.times()[:4])

"""Recording what a run's roles report, and scoring its snapshots."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

from moba_app.arena.entrants import find_entrant
from moba_app.arena.match import play_match
from moba_app.launch.journal import Journal
from moba_app.launch.status import Status, read_status
from moba_core.run_folder import RunFolder
from moba_core.settings import RunConfig

EVAL_TIME_SHARE = 0.04  # snapshots go unscored rather than take more of a core than this
MAX_EVAL_REST_SECONDS = 60.0  # the first score also pays for compiling the bots


class Watch:
    """It scores on a thread, because its caller must go on supervising."""

    def __init__(
        self,
        run: RunConfig,
        folder: RunFolder,
        journal: Journal,
        on_progress: Callable[[Path, Status], object],
        started: float,
        is_stopped: Callable[[], bool],
    ) -> None:
        self._run, self._folder, self._journal = run, folder, journal
        self._on_progress, self._started, self._is_stopped = on_progress, started, is_stopped
        self._scorer = ThreadPoolExecutor(1)
        self._scoring: Future[dict[str, Any]] | None = None
        self._unscored = 0
        self._score_after = 0.0
        self.status = read_status(folder.path)
        self.status.notice, self._seconds_before = None, self.status.seconds
        self.close = self._scorer.shutdown

    def should_stop(self) -> bool:
        return 0 < self._run.minutes * 60 <= time.monotonic() - self._started or self._is_stopped()

    def report(self, row: dict[str, Any]) -> None:
        if self._scoring and self._scoring.done():
            self._record_score()
        self.record(row)
        if row["kind"] == "snapshot":
            self._unscored = row["samples"]
            if not (self._scoring or time.monotonic() < self._score_after or self.should_stop()):
                self._begin_scoring()

    def record(self, row: dict[str, Any]) -> None:
        seconds = round(self._seconds_before + time.monotonic() - self._started, 3)
        row = {"seconds": seconds, "samples": self.status.samples, **row}
        self._journal.write(row)
        self.status.note(row)
        self._on_progress(self._folder.path, self.status)

    def score_newest(self) -> None:
        """And wait for it."""
        self._record_score()
        self._begin_scoring()
        self._record_score()

    def _begin_scoring(self) -> None:
        samples, self._unscored = self._unscored, 0
        if samples and self._run.eval_games:
            self._scoring = self._scorer.submit(self._score, samples)

    def _record_score(self) -> None:
        scoring, self._scoring = self._scoring, None
        if scoring:
            self.record(scoring.result())

    def _score(self, samples: int) -> dict[str, Any]:
        run, began = self._run, time.thread_time()
        pair = find_entrant(self._folder.model(samples)), find_entrant(run.eval_against)
        setup = pair[0].setup
        assert setup is not None
        score = play_match(pair, setup, run.eval_games, samples)
        rest = min((time.thread_time() - began) / EVAL_TIME_SHARE, MAX_EVAL_REST_SECONDS)
        self._score_after = time.monotonic() + rest
        return {"kind": "eval", "samples": samples, "opponent": run.eval_against} | asdict(score)

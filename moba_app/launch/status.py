"""Reading how far a run has come."""

import fcntl
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from moba_core.errors import UserError
from moba_core.run_folder import FORMAT_VERSION, LEAGUE_FILE, RunFolder


@dataclass
class Status:
    state: str
    """running, finished, interrupted, failed, or killed if it ended without a word."""
    target_samples: int
    lstm_width: int
    observation_size: int
    samples: int = 0
    updates: int = 0
    skipped_updates: int = 0
    parameters: int | None = None
    device: str | None = None
    precision: str | None = None
    seconds: float = 0.0
    samples_per_second: float | None = None
    """Over the latest few seconds."""
    cpu_seconds: float | None = None
    """Of all processes, start-up included. Known at the end, unless a launch was killed."""
    opponent: str | None = None
    win_rate: float | None = None
    model: str | None = None
    error: str | None = None
    restart: int | None = None
    """How often the learners have started again, after a failure or with `--resume`."""
    notice: str | None = None
    """The latest event, such as a role that was replaced."""
    hosts: list[dict[str, Any]] | None = None
    """While it runs as a pipeline: each host's roles, and their figures."""
    bottleneck: str | None = None

    def note(self, row: dict[str, Any]) -> None:
        """Take in a row of `metrics.jsonl`."""
        if row["kind"] == "launch":
            self.state, self.error, self.cpu_seconds = "running", None, None
        for name, value in row.items():
            # A snapshot or a score may arrive after later training rows.
            if name in vars(self) and (name != "samples" or row["kind"] == "train"):
                setattr(self, name, value)


def read_metrics(run: str | Path) -> list[dict[str, Any]]:
    """Every whole row of a run's `metrics.jsonl`. A live run may be writing the last line."""
    lines = RunFolder(Path(run).expanduser()).metrics.read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines[:-1] if line]


def read_status(run: str | Path) -> Status:
    """The state of a run, during or after it."""
    folder = RunFolder(Path(run).expanduser())
    if (folder.path / LEAGUE_FILE).exists():
        raise UserError(
            f"{run} is a league: use moba league, or name one of the runs in its members/"
        )
    if not folder.description.is_file():
        raise UserError(f"{run}: not a run folder (it has no {folder.description.name})")
    try:
        about = json.loads(folder.description.read_text(encoding="utf-8"))
        if about["format_version"] > FORMAT_VERSION:
            raise UserError(f"{run}: made by a newer release of moba; upgrade to open it")
        sizes = (about[name] for name in ("target_samples", "lstm_width", "observation_size"))
        status, alive = Status("running", *sizes), _is_locked(folder.metrics)
        for row in read_metrics(run):
            status.note(row)
        if status.state == "running" and not alive:
            status.state = "killed"
        if status.state == "running" and folder.live.exists():
            status.note({"kind": "live", **json.loads(folder.live.read_bytes())})
    except (OSError, KeyError, json.JSONDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{run}: damaged run folder: {error}") from None
    status.model = str(models[-1]) if (models := folder.models()) else None
    return status


def _is_locked(path: Path) -> bool:
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False

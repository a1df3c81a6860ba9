"""Writing a run's folder: its description, its metrics and their TensorBoard events."""

import fcntl
import json
import os
import platform
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, TextIO

import joblib
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.event_file_writer import EventFileWriter

from moba_app.launch.saved_config import save_config
from moba_core.config import Config
from moba_core.errors import UserError
from moba_core.files import create_new, is_vacant, numbered_folders, write_atomically
from moba_core.run_folder import FORMAT_VERSION, RunFolder
from moba_core.spec import GameSpec

DEFAULT_PARENT = Path("runs")
_LIBRARIES = ("moba", "torch", "onnx", "onnxruntime", "numba", "numpy")
_NEW_SESSION = SessionLog(status=SessionLog.START)


def claim_folder(out: Path | None) -> RunFolder:
    """A new or empty folder that no other run can also claim. The default is `runs/NNN`."""
    for path in [out.expanduser()] if out else numbered_folders(DEFAULT_PARENT):
        try:
            if is_vacant(path) if out else not path.exists():
                path.mkdir(parents=True, exist_ok=True)
                if create_new(RunFolder(path).metrics):
                    return RunFolder(path)
        except OSError as error:
            raise UserError(f"{path}: cannot write a run there: {error.strerror}") from None
    cure = "add --resume, or " if out and RunFolder(out).config.exists() else ""
    raise UserError(f"{out} is already in use; {cure}choose a new or empty folder with --out")


def lock(metrics: TextIO, folder: RunFolder) -> None:
    for _ in range(10):  # `moba status` may be holding it for a moment
        with suppress(BlockingIOError):
            return fcntl.flock(metrics, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.05)
    metrics.close()
    raise UserError(f"{folder.path} is already in use: its run is still going")


class Journal:
    """While it is open, a lock on the metrics file tells `moba status` that the run is alive."""

    def __init__(self, folder: RunFolder, config: Config, spec: GameSpec) -> None:
        self._metrics = folder.metrics.open("a", buffering=1, encoding="utf-8")
        lock(self._metrics, folder)
        # A run that was killed may have left half a row, or half a file.
        self._metrics.truncate(folder.metrics.read_bytes().rfind(b"\n") + 1)
        for leftover in [*folder.path.rglob(".*.partial"), folder.live]:
            leftover.unlink(missing_ok=True)
        self.config = save_config(folder, config)
        """It names the folder's own copies of players."""
        description = {
            "format_version": FORMAT_VERSION,
            "game": spec.name,
            "rules_version": spec.rules_version,
            "observation_size": spec.observation_size,
            "lstm_width": config.network.lstm_width,
            "target_samples": config.run.samples,
            "versions": {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
            "hardware": {"platform": platform.platform(), "cores": joblib.cpu_count()},
        }
        write_atomically(folder.description, json.dumps(description, indent=2).encode())
        folder.log("launcher").parent.mkdir(exist_ok=True)
        self._events = EventFileWriter(os.fspath(folder.tensorboard), flush_secs=10)

    def write(self, row: dict[str, Any]) -> None:
        self._metrics.write(json.dumps(row) + "\n")
        if row["kind"] == "resumed":  # TensorBoard then forgets the samples that were lost
            self._events.add_event(Event(step=row["samples"] + 1, session_log=_NEW_SESSION))
        values = [
            Summary.Value(tag=f"{row['kind']}/{name}", simple_value=value)
            for name, value in row.items()
            if isinstance(value, int | float)
        ]
        summary = Summary(value=values)
        self._events.add_event(Event(wall_time=time.time(), step=row["samples"], summary=summary))

    def close(self) -> None:
        self._events.close()
        self._metrics.close()

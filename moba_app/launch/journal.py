"""Writing a run's folder: its description, its metrics and their TensorBoard events."""

import fcntl
import itertools
import json
import os
import platform
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import tomli_w
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.event_file_writer import EventFileWriter

from moba_core.config import Config
from moba_core.errors import UserError
from moba_core.files import create_new, write_atomically
from moba_core.run_folder import FORMAT_VERSION, RunFolder
from moba_core.spec import GameSpec

DEFAULT_PARENT = Path("runs")
_LIBRARIES = ("moba", "torch", "onnx", "onnxruntime", "numba", "numpy")


def claim_folder(out: Path | None) -> RunFolder:
    """A new or empty folder that no other run can also claim. The default is `runs/NNN`."""
    numbered = (DEFAULT_PARENT / f"{number:03d}" for number in itertools.count(1))
    for path in [out.expanduser()] if out else numbered:
        try:
            if not path.exists() or (out and path.is_dir() and not any(path.iterdir())):
                path.mkdir(parents=True, exist_ok=True)
                if create_new(RunFolder(path).metrics):
                    return RunFolder(path)
        except OSError as error:
            raise UserError(f"{path}: cannot write a run there: {error.strerror}") from None
    raise UserError(f"{out} is already in use; choose a new or empty folder with --out")


def _save_config(folder: RunFolder, config: Config) -> None:
    """With copies of its hero and map files, which it names in place of the originals."""
    copies: dict[str, Path] = {}

    def copy(original: str) -> str:
        if original not in copies:
            source = Path(original).expanduser()
            taken = any(path.name.lower() == source.name.lower() for path in copies.values())
            copies[original] = folder.game_files / (str(len(copies)) if taken else "") / source.name
            write_atomically(copies[original], source.read_bytes())
        return str(copies[original].relative_to(folder.path))

    values = config.model_dump() | {"game": config.game.with_files(copy).model_dump()}
    write_atomically(folder.config, tomli_w.dumps(values).encode())


class Journal:
    """While it is open, a lock on the metrics file tells `moba status` that the run is alive."""

    def __init__(self, folder: RunFolder, config: Config, spec: GameSpec) -> None:
        self._metrics = folder.metrics.open("a", buffering=1, encoding="utf-8")
        fcntl.flock(self._metrics, fcntl.LOCK_EX)
        _save_config(folder, config)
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
        folder.log("launcher").parent.mkdir()
        self._events = EventFileWriter(os.fspath(folder.tensorboard), flush_secs=10)

    def write(self, row: dict[str, Any]) -> None:
        self._metrics.write(json.dumps(row) + "\n")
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

"""A training run that exists only to be measured."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from moba_app.launch.status import Status
from moba_app.launch.training import train
from moba_core.config import Config

_ENDLESS = (f"run.samples={10**15}", "run.minutes=0")


def run_until(
    config: Config,
    done: Callable[[], bool],
    on_progress: Callable[[Path, Status], object] = lambda *_: None,
) -> None:
    """Train in a passing folder until `done`."""
    with TemporaryDirectory(prefix="moba-") as out:
        train(config.changed(*_ENDLESS), out, on_progress, done)
    if not done():
        raise KeyboardInterrupt  # which `train` had turned into an early end

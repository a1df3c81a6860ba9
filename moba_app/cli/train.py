"""`moba train`."""

import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from moba_app.cli.run_options import Lockstep, RunOptions
from moba_app.cli.shared import taking
from moba_app.cli.status import describe
from moba_app.launch.status import Status, read_status

if TYPE_CHECKING:
    from moba_app.launch.cluster import Cluster
    from moba_core.config import Config

INTERRUPTED = 130


@taking(RunOptions)
def command(options: RunOptions, lockstep: Lockstep = False) -> None:
    """Teach a hero by self-play."""
    run_training(options.resolve(lockstep=lockstep), options.out, options.resume)


def run_training(
    config: Config, out: Path | None, resume: bool, cluster: Cluster | None = None
) -> None:
    """Train with progress on stderr, and print how it ended."""
    from moba_app.launch.training import train

    with training_progress(config) as on_progress:
        folder = train(config, out, on_progress, resume=resume, cluster=cluster)

    status = read_status(folder)
    print(describe(status))
    if status.model:
        print(f"\nNext:\n  {program()} eval {shlex.quote(str(folder))} bot:hard")
    if status.state == "interrupted":
        raise typer.Exit(INTERRUPTED)


@contextmanager
def training_progress(config: Config) -> Iterator[Callable[[Path, Status], None]]:
    from moba_app.cli.progress import show_progress

    with show_progress(config.run.last_sample) as update:
        said = None

        def on_progress(folder: Path, status: Status) -> None:
            nonlocal said
            news = status.notice or f"Training in {folder}. Ctrl-C saves and stops."
            if news != said:
                print(said := news, file=sys.stderr)
            update(status.samples, _headline(status))

        yield on_progress


def _headline(status: Status) -> str:
    if not status.samples:
        return "starting (the first run compiles the game)"
    line = f"{status.samples / 1e6:.1f}M samples, {(status.samples_per_second or 0) / 1e3:.0f}k/s"
    if status.win_rate is not None:
        line += f", wins {status.win_rate:.0%} against {status.opponent}"
    return line


def program() -> str:
    """The command as it would have to be typed here."""
    path = Path(sys.argv[0]).absolute()
    if shutil.which("moba") == str(path) or path.name != "moba":
        return "moba"
    return shlex.quote(str(path.relative_to(Path.cwd()) if Path.cwd() in path.parents else path))

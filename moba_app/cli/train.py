"""`moba train`."""

import json
import shlex
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from moba_app.cli.options import (
    ConfigFile,
    EnemyHero,
    Hero,
    Minutes,
    Out,
    Resume,
    RunSeed,
    Samples,
    Settings,
    TrainingPreset,
    hero_names,
)
from moba_app.cli.status import describe
from moba_app.launch.status import Status, read_status
from moba_core.errors import UserError

if TYPE_CHECKING:
    from moba_app.launch.cluster import Cluster
    from moba_core.config import Config

INTERRUPTED = 130


def command(
    preset: TrainingPreset = None,
    config: ConfigFile = None,
    settings: Settings = None,
    hero: Hero = None,
    enemy_hero: EnemyHero = None,
    out: Out = None,
    resume: Resume = False,
    samples: Samples = None,
    minutes: Minutes = None,
    seed: RunSeed = None,
    lockstep: Annotated[bool, Option("--lockstep", help="One process; repeats exactly.")] = False,
) -> None:
    """Teach a hero by self-play."""
    changes = as_settings(settings, hero, enemy_hero, samples, minutes, seed)
    changes += ["run.lockstep=true"] if lockstep else []
    run_training(resolve(preset, config, changes, out, resume), out, resume)


def as_settings(
    settings: list[str] | None,
    hero: str | None,
    enemy_hero: str | None,
    samples: str | None,
    minutes: float | None,
    seed: int | None,
) -> list[str]:
    """Each `--set`, and then the options that are short for one."""
    flags = {
        "samples": None if samples is None else _count(samples),
        "minutes": minutes,
        "seed": seed,
    }
    changes = [f"run.{key}={value}" for key, value in flags.items() if value is not None]
    for key, text in {"hero": hero, "enemy_hero": enemy_hero}.items():
        if text is not None:
            changes.append(f"game.{key}={json.dumps(hero_names(text), ensure_ascii=False)}")
    return [*(settings or []), *changes]


def resolve(
    preset: str | None, file: Path | None, changes: list[str], out: Path | None, resume: bool
) -> Config:
    from moba_app.launch.resuming import resumed_config
    from moba_core.config import load_config

    if not resume:
        return load_config(preset, file, changes)
    if out is None:
        raise UserError("--resume needs the run's folder: add --out RUN")
    return resumed_config(out, preset, file, changes)


def run_training(
    config: Config, out: Path | None, resume: bool, cluster: Cluster | None = None
) -> None:
    """Train with progress on stderr, and print how it ended."""
    from moba_app.cli.progress import show_progress
    from moba_app.launch.training import train

    with show_progress(config.run.samples) as update:
        said = None

        def on_progress(folder: Path, status: Status) -> None:
            nonlocal said
            news = status.notice or f"Training in {folder}. Ctrl-C saves and stops."
            if news != said:
                print(said := news, file=sys.stderr)
            update(status.samples, _headline(status))

        folder = train(config, out, on_progress, resume=resume, cluster=cluster)

    status = read_status(folder)
    print(describe(status))
    if status.model:
        print(f"\nNext:\n  {program()} eval {shlex.quote(str(folder))} bot:hard")
    if status.state == "interrupted":
        raise typer.Exit(INTERRUPTED)


def _count(text: str) -> int:
    number = text.strip().lower().replace("k", "e3").replace("m", "e6")
    try:
        return round(float(number))
    except ValueError, OverflowError:
        raise typer.BadParameter(f"--samples {text!r}; write 500000, 500k or 30M") from None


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

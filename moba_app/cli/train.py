"""`moba train`."""

import json
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from moba_app.cli.options import ConfigFile, Preset, Settings, hero_names
from moba_app.cli.status import describe
from moba_app.launch.status import Status, read_status

INTERRUPTED = 130


def command(
    preset: Preset = "laptop",
    config: ConfigFile = None,
    settings: Settings = None,
    hero: Annotated[
        str | None,
        Option(help="A name, a .toml file or all; several with commas.  [default: mage]"),
    ] = None,
    enemy_hero: Annotated[str | None, Option(help="Likewise.  [default: the same]")] = None,
    out: Annotated[Path | None, Option(help="A new folder.  [default: runs/NNN]")] = None,
    samples: Annotated[
        str | None, Option(metavar="N", help="Stop after this many: 500000, 500k or 30M.")
    ] = None,
    minutes: Annotated[float | None, Option(help="Also stop after this long.")] = None,
    seed: Annotated[int | None, Option(help="Of the weights and the games.")] = None,
    lockstep: Annotated[bool, Option("--lockstep", help="One process; repeats exactly.")] = False,
) -> None:
    """Teach a hero by self-play."""
    from moba_app.cli.progress import show_progress
    from moba_app.launch.training import train
    from moba_core.config import load_config

    flags = {
        "samples": None if samples is None else _count(samples),
        "minutes": minutes,
        "seed": seed,
        "lockstep": "true" if lockstep else None,
    }
    changes = [f"run.{key}={value}" for key, value in flags.items() if value is not None]
    for key, text in {"hero": hero, "enemy_hero": enemy_hero}.items():
        if text is not None:
            changes.append(f"game.{key}={json.dumps(hero_names(text), ensure_ascii=False)}")
    resolved = load_config(preset, config, [*(settings or []), *changes])

    with show_progress(resolved.run.samples) as update:
        announced = False

        def on_progress(folder: Path, status: Status) -> None:
            nonlocal announced
            if not announced:
                announced = True
                print(f"Training in {folder}. Ctrl-C saves and stops.", file=sys.stderr)
            update(status.samples, _headline(status))

        folder = train(resolved, out, on_progress)

    status = read_status(folder)
    print(describe(status))
    print(f"\nNext:\n  {_program()} eval {shlex.quote(str(folder))} bot:hard")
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


def _program() -> str:
    """The command as it would have to be typed here."""
    path = Path(sys.argv[0]).absolute()
    if shutil.which("moba") == str(path) or path.name != "moba":
        return "moba"
    return shlex.quote(str(path.relative_to(Path.cwd()) if Path.cwd() in path.parents else path))

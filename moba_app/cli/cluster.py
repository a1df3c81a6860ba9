"""`moba cluster`."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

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
)
from moba_app.cli.train import as_settings, program, resolve, run_training

if TYPE_CHECKING:
    from moba_app.cluster.ssh import Outcome

app = typer.Typer(help="Train across several machines.", rich_markup_mode=None)

File = Annotated[Path, Argument(help="The cluster file. Its key lies beside it.")]
OnlyHere = Annotated[
    str | None, Argument(help="Do only this host's part, here.  [default: every host's, by ssh]")
]


@app.command()
def init(file: Annotated[Path, Argument(help="What to call it.")] = Path("cluster.toml")) -> None:
    """Write a commented cluster file, and its key."""
    from moba_app.launch.cluster import init_cluster

    print("Wrote", " and ".join(map(str, init_cluster(file))))
    print(
        f"\nName your hosts in it, and then:\n  {program()} cluster check {shlex.quote(str(file))}"
    )


@app.command()
def check(
    file: File,
    name: OnlyHere = None,
    wait: Annotated[float, Option(min=2, help="With NAME, seconds to wait for the others.")] = 30,
) -> None:
    """Say what would stop a launch: ports, keys, versions, GPUs or the allreduce."""
    from moba_app.cluster import ssh
    from moba_app.cluster.check import check_host
    from moba_app.launch.cluster import load_cluster

    if name is None:
        return _show(ssh.check(file))
    problems = check_host(load_cluster(file), name, wait)
    print("\n".join(problems) or "ready")
    raise typer.Exit(bool(problems))


@app.command()
def node(
    file: File,
    name: Annotated[str, Argument(help="This host's name in the file.")],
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
) -> None:
    """Run this host's roles. Only the head, the file's first host, reads the options."""
    from moba_app.launch.cluster import load_cluster
    from moba_app.launch.member import join

    cluster = load_cluster(file)
    if (host := cluster.host(name)) == cluster.head:
        changes = as_settings(settings, hero, enemy_hero, samples, minutes, seed)
        run_training(resolve(preset, config, changes, out, resume), out, resume, cluster)
    else:
        join(cluster, name, file.with_name(f"{host.name}-node"), say)


@app.command()
def up(
    file: File,
    name: OnlyHere = None,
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
) -> None:
    """Start every host that is not running, in the background. --out is a path on the head."""
    from moba_app.cluster import background, ssh
    from moba_core.config import load_config

    changes = as_settings(settings, hero, enemy_hero, samples, minutes, seed)
    if name is None:
        return _show(ssh.up(file, load_config(preset, config, changes), out, resume))
    given = [("preset", preset), ("config", config), ("out", out), *(("set", x) for x in changes)]
    options = [f"--{option}={value}" for option, value in given if value]
    print(background.start(file, name, options + ["--resume"] * resume))


@app.command()
def down(file: File, name: OnlyHere = None) -> None:
    """Save a checkpoint, and stop every host."""
    from moba_app.cluster import background, ssh

    if name is None:
        return _show(ssh.down(file))
    print(background.stop(file, name))


def say(news: str) -> None:
    print(news, file=sys.stderr)


def _show(outcomes: list[Outcome]) -> None:
    width = max(len(outcome.host) for outcome in outcomes)
    for host, _, text in outcomes:
        for line in text.splitlines():
            print(f"{host:<{width}}  {line}")
    raise typer.Exit(not all(outcome.ok for outcome in outcomes))

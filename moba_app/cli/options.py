"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

PLAYER = "random, bot:easy|normal|hard, trained:novice|skilled|master, a run, a league or a model."

Preset = Annotated[str, Option(help="laptop, paper, smoke, league or exploit.")]
ConfigFile = Annotated[Path | None, Option(help="A TOML file of settings.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="SECTION.KEY=VALUE", help="One setting.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value.")]
Seed = Annotated[int, Option(help="The same seed plays the same games.")]
MapFile = Annotated[Path | None, Option(help="A map's .toml file.  [default: as trained]")]
Apm = Annotated[
    int | None,
    Option(help="Cap bots' and models' actions per minute; 0 is no cap.  [default: as trained]"),
]
Port = Annotated[int | None, Option(help="Of the page.  [default: 8642, or any that is free]")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Only print the page's address.")]

Partition = Annotated[str, Option(help="Slurm's partition.")]
Account = Annotated[str, Option(help="Slurm's account.")]
TimeLimit = Annotated[str, Option(help="Slurm's time limit, such as 4:00:00.")]
Sbatch = Annotated[list[str] | None, Option(help="One more option: --sbatch=--mem=8G.")]
Setup = Annotated[list[str] | None, Option(help="A shell line for the job to run first.")]
DryRun = Annotated[bool, Option("--dry-run", help="Only print the batch script.")]


def hero_names(text: str) -> str | list[str]:
    names = [name.strip() for name in text.split(",")]
    return names if len(names) > 1 else names[0]

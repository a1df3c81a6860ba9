"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

PLAYER = "random, bot:easy, bot:normal, bot:hard, a run folder or an .onnx file."

Preset = Annotated[str, Option(help="laptop, paper or smoke.")]
ConfigFile = Annotated[Path | None, Option(help="A TOML file of settings.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="SECTION.KEY=VALUE", help="One setting.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value.")]
Seed = Annotated[int, Option(help="The same seed plays the same games.")]
MapFile = Annotated[Path | None, Option(help="A map's .toml file.  [default: as trained]")]


def hero_names(text: str) -> str | list[str]:
    names = [name.strip() for name in text.split(",")]
    return names if len(names) > 1 else names[0]

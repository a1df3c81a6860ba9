"""The options of every command that trains."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from moba_app.cli.options import ConfigFile, Settings, hero_names
from moba_core.errors import UserError

if TYPE_CHECKING:
    from moba_core.config import Config

Lockstep = Annotated[bool, Option("--lockstep", help="One process; repeats exactly.")]


@dataclass(frozen=True)
class RunOptions:
    preset: Annotated[str | None, Option(help="laptop, paper, smoke, league or exploit.")] = None
    config: ConfigFile = None
    settings: Settings = None
    hero: Annotated[
        str | None,
        Option(help="A name, a .toml file or all; several with commas.  [default: mage]"),
    ] = None
    enemy_hero: Annotated[str | None, Option(help="Likewise.  [default: the same]")] = None
    init: Annotated[
        str | None,
        Option(metavar="PLAYER", help="Start from this model.  [default: random weights]"),
    ] = None
    out: Annotated[Path | None, Option(help="The run's folder.  [default: runs/NNN]")] = None
    resume: Annotated[
        bool, Option("--resume", help="Go on with the run in --out, and its settings.")
    ] = False
    samples: Annotated[
        str | None, Option(metavar="N", help="Stop after this many: 500000, 500k or 30M.")
    ] = None
    minutes: Annotated[float | None, Option(help="Also stop after this long.")] = None
    seed: Annotated[int | None, Option(help="Of the weights and the games.")] = None

    @property
    def changes(self) -> list[str]:
        """Each `--set`, and then the options that are short for one."""
        short = {
            "run.samples": None if self.samples is None else _count(self.samples),
            "run.minutes": self.minutes,
            "run.seed": self.seed,
            "run.init": self.init,
            "game.hero": None if self.hero is None else hero_names(self.hero),
            "game.enemy_hero": None if self.enemy_hero is None else hero_names(self.enemy_hero),
        }
        if self.init == "":
            raise UserError("--init needs a player")
        given = {key: value for key, value in short.items() if value is not None}
        return [*(self.settings or []), *(f"{key}={_toml(x)}" for key, x in given.items())]

    def resolve(self, *first: str, lockstep: bool = False, preset: str = "laptop") -> Config:
        """A new run starts from `preset`, unless another is given, and has the settings `first`."""
        from moba_app.launch.resuming import resumed_config
        from moba_core.config import load_config

        changes = [*first, *self.changes, *(["run.lockstep=true"] if lockstep else [])]
        if not self.resume:
            return load_config(preset if self.preset is None else self.preset, self.config, changes)
        if self.out is None:
            raise UserError("--resume needs the run's folder: add --out RUN")
        return resumed_config(self.out, self.preset, self.config, changes)


def _toml(value: object) -> str:
    return str(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def _count(text: str) -> int:
    number = text.strip().lower().replace("k", "e3").replace("m", "e6")
    try:
        return round(float(number))
    except ValueError, OverflowError:
        raise typer.BadParameter(f"--samples {text!r}; write 500000, 500k or 30M") from None

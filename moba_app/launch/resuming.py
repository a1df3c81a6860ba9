"""The settings with which a stopped run goes on."""

from collections.abc import Iterable
from pathlib import Path

from moba_app.launch.status import read_status
from moba_core.config import CODE_KEYS, Config, load_config
from moba_core.errors import UserError
from moba_core.players import sources
from moba_core.run_folder import LEAGUE_FILE, RunFolder


def resumed_config(
    run: str | Path,
    preset: str | None = None,
    file: str | Path | None = None,
    settings: Iterable[str] = (),
) -> Config:
    """The run's own settings with these changes, less the names of any code that it used."""
    without_code = _stored(Path(run).expanduser()).changed(*(f"{a}.{b}=''" for a, b in CODE_KEYS))
    return load_config(preset, file, settings, base=without_code)


def check_resumable(run: Path, config: Config) -> None:
    """Refuse, before anything is written, settings that the checkpoints cannot fit."""
    read_status(run)  # refuses what is no run
    check_same_network(run, config)


def check_same_network(run: Path, config: Config) -> Config:
    """Likewise, for a run or a league. Returns its settings."""
    stored = _stored(run)
    before, now = stored.model_dump(), config.model_dump()
    first, again = before["run"]["init"], config.run.init
    if again and not (first and sources(first)[0].read() == sources(again)[0].read()):
        raise UserError(f"{run} did not start from {again}; leave out --init to go on with it")
    for section, key in CODE_KEYS:
        if before[section][key] and not now[section][key]:
            raise UserError(
                f"{run} was trained with {section}.{key} = {before[section][key]!r}. Code that a "
                "run names is never imported unasked: give it again, with --config or --set"
            )
    fixed = [("network", key) for key in now["network"] if key not in ("factory", "sequence_steps")]
    for section, key in [*fixed, ("learner", "optimiser")]:
        if before[section][key] != now[section][key]:
            raise UserError(f"{section}.{key} cannot change: {run} has {before[section][key]!r}")
    if now["network"]["factory"] and not before["network"]["factory"]:
        raise UserError(f"network.factory cannot change: {run} has the built-in network")
    return stored


def _stored(run: Path) -> Config:
    if not (run / LEAGUE_FILE).exists():
        read_status(run)
    return load_config(file=RunFolder(run).config)

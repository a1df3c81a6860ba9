"""A run's settings as a whole, from presets, files and `--set`."""

import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from pydantic import (
    model_validator,
)

from moba_core.errors import UserError
from moba_core.import_path import anchored
from moba_core.players import word_of
from moba_core.settings import (
    ActorConfig,
    DispatchConfig,
    GameConfig,
    LeagueConfig,
    LearnerConfig,
    NetworkConfig,
    PoolConfig,
    RewardConfig,
    RunConfig,
)
from moba_core.toml_file import Table, read_toml, validate

PRESETS = Path(__file__).parent / "presets"
CODE_KEYS = (("reward", "function"), ("network", "factory"))  # settings that name a user's code
PLAYER_KEYS = (("run", "init"), ("actor", "opponents"), ("learner", "teachers"))

Layer = dict[str, dict[str, Any]]  # changed settings, by section and key


class Sections(Table):
    run: RunConfig = RunConfig()
    game: GameConfig = GameConfig()
    reward: RewardConfig = RewardConfig()
    actor: ActorConfig = ActorConfig()
    dispatch: DispatchConfig = DispatchConfig()
    pool: PoolConfig = PoolConfig()
    network: NetworkConfig = NetworkConfig()
    learner: LearnerConfig = LearnerConfig()
    league: LeagueConfig = LeagueConfig()

    def players(self, move: Callable[[str], str]) -> Layer:
        """The settings that name players, with each path replaced by `move(path)`."""

        def moved(names: str | tuple[str, ...]) -> Any:
            if isinstance(names, tuple):
                return tuple(map(moved, names))
            return word_of(names) or move(names)

        named = {
            (section, key): getattr(getattr(self, section), key) for section, key in PLAYER_KEYS
        }
        return {section: {key: moved(names)} for (section, key), names in named.items() if names}


class Config(Sections):
    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        steps = self.network.sequence_steps
        if self.actor.rollout_steps % steps:
            raise ValueError(
                f"actor.rollout_steps must be a multiple of network.sequence_steps ({steps})"
            )
        if self.learner.batch_samples < steps * max(self.run.learners, 1):
            raise ValueError(f"learner.batch_samples must give each learner {steps} steps or more")
        if self.run.lag and not self.run.lockstep:
            raise ValueError("run.lag needs --lockstep")
        if self.run.ai_servers % len(self.run.lags):
            raise ValueError("run.ai_servers must be 0, or a multiple of the length of run.lag")
        if self.pool.max_staleness < max(self.run.lags) + self.learner.publish_updates - 1:
            raise ValueError(
                "pool.max_staleness must be at least run.lag + learner.publish_updates - 1, "
                "or even the newest model's samples would be too old"
            )
        if unknown := self.league.rewards.keys() - self.league.members.keys():
            names = ", ".join(self.league.members)
            raise ValueError(f"league.rewards: there is no {min(unknown)!r}; choose from {names}")
        return self

    @property
    def turn_samples(self) -> int:
        return self.league.turn_samples or -(-self.run.samples // 30)

    def changed(self, *settings: str) -> Config:
        """A copy with `section.key=value` settings applied."""
        return load_config(settings=settings, base=self)


def load_config(
    preset: str | None = None,
    file: str | Path | None = None,
    settings: Iterable[str] = (),
    *,
    base: Config | None = None,
) -> Config:
    """Apply a preset, then a TOML file, then `section.key=value` settings. The later wins.

    They change `base`, or else the defaults. A path in the file is relative to the file. Nothing
    that it names is imported yet.
    """
    layers = [base.model_dump() if base else {}, {} if preset is None else preset_layer(preset)]
    if file:
        path = Path(file).expanduser()
        layers.append(checked_layer(read_toml(path), str(file), path.parent))
    layers += [checked_layer(_parse_setting(text), "settings", Path()) for text in settings]
    return layered(layers, "settings")


def preset_layer(name: str) -> Layer:
    presets = {path.stem: path for path in PRESETS.glob("*.toml")}
    if name.lower() not in presets:
        raise UserError(f"unknown preset {name!r}; choose from {', '.join(sorted(presets))}")
    return read_toml(presets[name.lower()])


def layered(layers: Iterable[Layer], source: str) -> Config:
    """The defaults, changed by each layer in turn."""
    return validate(Config, merged(layers), source)


def merged(tables: Iterable[dict[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for table in tables:
        for key, value in table.items():
            values[key] = merged([values.get(key, {}), value]) if isinstance(value, dict) else value
    return values


def checked_layer(changes: Layer, source: str, folder: Path) -> Layer:
    """One source's changes, validated alone so that a mistake names it, with absolute paths."""
    layer = validate(Sections, changes, source)

    def absolute(path: str) -> str:
        return str((folder / Path(path).expanduser()).absolute())

    game = layer.game.with_files(absolute).model_dump(include=layer.game.model_fields_set)
    changes = merged([changes, {"game": game}, layer.players(absolute)])
    for section, key in CODE_KEYS:
        if name := changes.get(section, {}).get(key):
            changes[section][key] = anchored(name, folder)
    return changes


def _parse_setting(setting: str) -> dict[str, Any]:
    key, equals, text = (part.strip() for part in setting.partition("="))
    if not (key and equals):
        raise UserError(f"setting {setting!r} must look like section.key=value")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text  # a bare word, as in learner.device=cpu
    for part in reversed(key.split(".")):
        value = {part: value}
    return dict(value)

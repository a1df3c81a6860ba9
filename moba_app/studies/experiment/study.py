"""A study's file: its arms, conditions and seeds, and the settings of each cell."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat

from moba_app.launch.machine import sized
from moba_app.launch.seeding import with_network_of_init
from moba_core.config import Config, Layer, Sections, checked_layer, layered, preset_layer
from moba_core.errors import UserError
from moba_core.players import is_league, sources, word_of
from moba_core.toml_file import Table, read_toml, validate

MAX_NAME = 40
MAX_SEEDS = 1000
MAX_CELLS = 5000
_RUNNERS = {  # keys of [run] that a study may not set, and why
    "seed": "give the study's seeds",
    "minutes": "a budget in time would not repeat; give run.samples",
    "pause_at": "give run.samples",
    "lockstep": "every cell runs in lockstep",
    "learners": "every cell runs in lockstep, with one learner",
    "snapshot_samples": "give panel.points",
    "eval_against": "give panel.players",
    "eval_games": "give panel.games",
}


def _plain(name: str) -> str:
    """So that no spreadsheet takes it for a formula."""
    if not (name[:1].isalnum() and len(name) <= MAX_NAME):
        raise ValueError(
            f"a name begins with a letter or a digit, and has up to {MAX_NAME} characters"
        )
    return name


def _counted(seeds: object) -> object:
    if type(seeds) not in (int, list):
        raise ValueError("must be a count or a list")
    if type(seeds) is int and seeds > MAX_SEEDS:
        raise ValueError(f"at most {MAX_SEEDS} seeds")
    return range(1, seeds + 1) if type(seeds) is int else seeds


def _distinct[T](values: tuple[T, ...]) -> tuple[T, ...]:
    if any(value in values[:place] for place, value in enumerate(values)):
        raise ValueError("one of these is given twice")
    return values


Name = Annotated[str, AfterValidator(_plain)]
Seeds = Annotated[
    tuple[Annotated[int, Field(ge=0, lt=2**63)], ...],
    Field(max_length=MAX_SEEDS),
    AfterValidator(_distinct),
]
Games = Annotated[int, Field(gt=0, le=10_000, multiple_of=2)]


class Panel(Table):
    players: Annotated[
        tuple[str, ...], Field(min_length=2, max_length=16), AfterValidator(_distinct)
    ] = ("random", "bot:easy", "bot:normal", "bot:hard")
    points: int = Field(default=6, gt=0, le=100)
    """Evenly spaced snapshots that meet the panel, besides the starting weights."""
    games: Games = 40
    """Of a snapshot against each player."""
    rating_games: Games = 400
    """Between each two players, to fix their ratings."""


class Tuning(Table):
    key: str = Field(default="learner.learning_rate", pattern=r"^\w+\.\w+$")
    values: Annotated[
        tuple[int | float, ...], Field(min_length=2, max_length=100), AfterValidator(_distinct)
    ]
    seeds: Annotated[Seeds, Field(min_length=1)]


class Arm(Sections):
    like: str = ""
    """An earlier arm, whose settings and tuned value this one starts from."""
    against: str = ""
    """The earlier arm to compare it with: by default `like`, or else its condition's first."""
    conditions: tuple[str, ...] = ()
    """Those that it runs in; empty means all."""
    seeds: int | None = Field(default=None, ge=2)
    """Run only this many of the study's seeds."""


class Design(Table):
    title: str = Field(min_length=1, max_length=200)
    note: str = ""
    primary: Literal["elo_area", "final_elo"]
    seeds: Annotated[Seeds, Field(min_length=2), BeforeValidator(_counted)]
    preset: str = "laptop"
    settings: Sections = Sections()
    conditions: dict[Name, dict[str, Any]] = Field(default={"default": {}}, min_length=1)
    arms: dict[Name, dict[str, Any]] = Field(min_length=2)
    tuning: Tuning | None = None
    panel: Panel = Panel()
    duel_games: Games = 100
    """Between two arms' final models, for each seed."""
    files: tuple[str, ...] = ()
    """Data that your own code reads."""
    marks: dict[Name, PositiveFloat] = Field(default={})
    """Ages of samples, in updates, to mark in the plot of the dual clip's floor."""


class Place(NamedTuple):
    condition: str
    arm: str


@dataclass(frozen=True)
class Group:
    """One arm in one condition."""

    configs: tuple[Config, ...]
    """With seed 0: one, or one for each of the tuning's values."""
    tuned_as: Place | None
    """The group whose search chooses among them."""
    seeds: tuple[int, ...]
    against: Place | None


@dataclass(frozen=True)
class Study:
    design: Design
    """With absolute paths."""
    conditions: dict[str, Config]
    """Without any arm's changes. Every arm is scored in its condition's game."""
    groups: dict[Place, Group]


def load_study(file: str | Path) -> Study:
    """Read and check a study. Paths in it are relative to it, and no code is imported yet."""
    path = Path(file).expanduser()
    values = read_toml(path)
    design = validate(Design, values, str(file))
    try:
        return _Resolver(design, values.get("settings", {}), path.parent).study()
    except UserError as error:
        raise UserError(f"{file}: {error}") from None


class _Resolver:
    def __init__(self, design: Design, settings: Layer, folder: Path) -> None:
        self._design, self._folder = design, folder
        tuning = design.tuning
        self._arms = {name: validate(Arm, x, f"arms.{name}") for name, x in design.arms.items()}
        self._refuse_too_many()
        self._shared = [preset_layer(design.preset), self._layer(settings, "settings")]
        self._searched: list[Layer] = [{}]
        if tuning:
            if both := set(tuning.seeds) & set(design.seeds):
                raise UserError(f"tuning.seeds: {min(both)} is also a reported seed; use others")
            section, key = tuning.key.split(".")
            self._searched = [self._own({section: {key: x}}, "tuning") for x in tuning.values]

    def study(self) -> Study:
        design = self._design
        for name, arm in self._arms.items():
            if unknown := set(arm.conditions) - set(design.conditions):
                raise UserError(f"arms.{name}: there is no condition {min(unknown)!r}")
        conditions: dict[str, Config] = {}
        groups: dict[Place, Group] = {}
        for name, changes in design.conditions.items():
            layers = [*self._shared, self._layer(changes, f"conditions.{name}")]
            conditions[name] = self._config(layers, f"conditions.{name}")
            groups |= self._groups(name, layers)
        players = list(map(self._player, design.panel.players))
        panel = validate(Panel, design.panel.model_dump() | {"players": players}, "panel")
        files = tuple(map(self._path, design.files))
        return Study(design.model_copy(update={"panel": panel, "files": files}), conditions, groups)

    def _groups(self, condition: str, layers: list[Layer]) -> dict[Place, Group]:
        groups: dict[Place, Group] = {}
        stacks: dict[str, list[Layer]] = {}
        for name, arm in self._arms.items():
            if arm.conditions and condition not in arm.conditions:
                continue
            source, place = f"arms.{name}", Place(condition, name)
            for other in {arm.like, arm.against} - {"", *stacks}:
                raise UserError(f"{source}: {other!r} is no earlier arm of condition {condition!r}")
            given = self._design.arms[name]
            own = self._own({k: x for k, x in given.items() if k in Sections.model_fields}, source)
            stacks[name] = [*stacks.get(arm.like, []), own]
            tuned_as = groups[Place(condition, arm.like)].tuned_as if arm.like else place
            # An arm's own value for the tuned key stands, and needs no search.
            configs = [
                self._config([*layers, value, *stacks[name]], f"{source} in {condition!r}")
                for value in self._searched
            ]
            if configs[0] == configs[-1]:
                configs, tuned_as = configs[:1], None
            other = arm.against or arm.like or next(iter(stacks))
            against = None if other == name else Place(condition, other)
            seeds = self._design.seeds[: arm.seeds]
            groups[place] = Group(tuple(configs), tuned_as, seeds, against)
        if len(groups) < 2:
            raise UserError(f"conditions.{condition}: it needs at least two arms")
        return groups

    def _config(self, layers: Iterable[Layer], source: str) -> Config:
        fixed = {"lockstep": True, "learners": 1, "eval_games": 0, "seed": 0}
        start = {"learner": {"device": "cpu"}}
        config = with_network_of_init(layered([start, *layers, {"run": fixed}], source))
        every = -(-config.run.samples // self._design.panel.points)
        return sized(config.changed(f"run.snapshot_samples={every}"), cores=1, gpu=False)

    def _layer(self, changes: Layer, source: str) -> Layer:
        layer = checked_layer(changes, source, self._folder)
        for key in _RUNNERS.keys() & layer.get("run", ()):
            raise UserError(f"{source}: run.{key} cannot be set: {_RUNNERS[key]}")
        return layer

    def _own(self, changes: Layer, source: str) -> Layer:
        layer = self._layer(changes, source)
        if "samples" in layer.get("run", ()):
            raise UserError(f"{source}: arms share run.samples; set it in settings or a condition")
        return layer

    def _player(self, name: str) -> str:
        """A run's folder becomes its newest model now, since the run may be going on."""
        path = self._path(name)
        return word_of(name) or (path if is_league(path) else str(sources(path)[0].path))

    def _path(self, name: str) -> str:
        return str((self._folder / Path(name).expanduser()).absolute())

    def _refuse_too_many(self) -> None:
        design, tuning = self._design, self._design.tuning
        for name, arm in self._arms.items():
            if (arm.seeds or 0) > len(design.seeds):
                raise UserError(f"arms.{name}: seeds: the study has only {len(design.seeds)}")
        searched = len(tuning.values) * len(tuning.seeds) if tuning else 0
        cells = sum(
            len(arm.conditions or design.conditions) * ((arm.seeds or len(design.seeds)) + searched)
            for arm in self._arms.values()
        )
        if cells > MAX_CELLS:
            raise UserError(f"up to {cells:,} cells, and the limit is {MAX_CELLS:,}")

"""A league from start to end: each team of hosts trains one member for a turn, again and again."""

import shutil
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from game_env.moba.setup import Setup
from moba_app.arena.entrants import find_entrant
from moba_app.arena.match import play_both_ways
from moba_app.launch.cluster import Cluster
from moba_app.launch.journal import claim_folder, lock
from moba_app.launch.machine import on_cluster
from moba_app.launch.pipeline import ControlPort
from moba_app.launch.resuming import check_same_network
from moba_app.launch.saved_config import save_config
from moba_app.launch.seeding import with_network_of_init
from moba_app.launch.signals import interruption
from moba_app.launch.status import Status
from moba_app.launch.training import checked_spec, train
from moba_app.league.record import Record, load_record
from moba_app.league.rules import Rules, Turn
from moba_app.league.standings import mixture_of
from moba_core.config import Config, load_config
from moba_core.errors import UserError
from moba_core.payoffs import tag_of
from moba_core.players import player_file, save_mixture, word_of
from moba_core.run_folder import RunFolder

POLL_SECONDS = 0.2
MAX_TURNS = 256  # every two players meet, so the games grow with its square

type OnProgress = Callable[[Path, int, str], object]


def train_league(
    config: Config,
    out: str | Path | None = None,
    on_progress: OnProgress = lambda *_: None,
    should_stop: Callable[[], bool] = lambda: False,
    *,
    resume: bool = False,
    cluster: Cluster | None = None,
) -> Path:
    """Train a league, and return its folder. The arguments are those of `train`.

    `on_progress` gets the folder, the samples so far, and who is training.
    """
    path = None if out is None else Path(out).expanduser()
    config = with_network_of_init(config)
    setup = Setup.from_json(checked_spec(config).setup, "the game")
    teams: list[Cluster | None] = [*cluster.teams.values()] if cluster else [None]
    _check(config, teams)
    if resume:
        _check_resumable(path, config)
    deadline = time.monotonic() + (60 * config.run.minutes or float("inf"))

    with ExitStack() as cleanup:
        ports = [
            cleanup.enter_context(closing(ControlPort(t, lasting=True))) if t else None
            for t in teams
        ]
        folder = RunFolder(path) if path and resume else claim_folder(path)
        lock(cleanup.enter_context(folder.metrics.open("a")), folder)
        record = load_record(folder.path) if resume else Record()
        save_config(folder, config)
        league = _League(folder.path, load_config(file=folder.config), record, setup, on_progress)
        interrupted = cleanup.enter_context(interruption())
        league.run(
            list(zip(teams, ports, strict=True)),
            lambda: interrupted.is_set() or time.monotonic() > deadline or should_stop(),
        )
    return folder.path


def _check(config: Config, teams: list[Cluster | None]) -> None:
    for team in filter(None, teams):
        team.own(team.head.name)
        on_cluster(config, *team.roles)
    if config.actor.opponents or config.run.pause_at:
        raise UserError("a league sets actor.opponents and run.pause_at itself; leave them out")
    if config.run.samples > MAX_TURNS * config.turn_samples:
        raise UserError(f"a league has at most {MAX_TURNS} turns; raise league.turn_samples")


def _check_resumable(path: Path | None, config: Config) -> None:
    if path is None:
        raise UserError("--resume needs the league's folder: add --out RUN")
    load_record(path)
    if (games := check_same_network(path, config).league.games) != config.league.games:
        raise UserError(f"league.games cannot change: {path} has {games}")


class _League:
    """Turns run on threads. Only the calling thread touches the record, and rates players."""

    def __init__(
        self, folder: Path, config: Config, record: Record, setup: Setup, on_progress: OnProgress
    ) -> None:
        self._folder, self._config, self._record, self._setup = folder, config, record, setup
        self._rules, self._on_progress = Rules(folder.absolute(), config, record), on_progress
        self._playing: dict[int, tuple[Turn, Future[int]]] = {}  # by team
        self._reached: dict[str, int] = {}
        self._ending = False
        record.save(folder)

    def run(
        self,
        teams: list[tuple[Cluster | None, ControlPort | None]],
        should_stop: Callable[[], bool],
    ) -> None:
        def is_stopped() -> bool:
            return self._ending or should_stop()

        with ThreadPoolExecutor(len(teams)) as threads:
            try:
                while True:
                    self._end_turns()
                    for number, team in enumerate(teams):
                        busy = [turn.member for turn, _ in self._playing.values()]
                        is_free = number not in self._playing and not is_stopped()
                        if is_free and (turn := self._rules.next_turn(busy)):
                            work = threads.submit(self._take, turn, is_stopped, *team)
                            self._playing[number] = turn, work
                    self._report()
                    if not is_stopped() and (pair := next(self._record.unplayed(), None)):
                        self._rate(*pair)
                    elif self._playing:
                        time.sleep(POLL_SECONDS)
                    else:
                        return
            finally:
                self._ending = True  # after one turn's failure, the others save

    def _take(
        self,
        turn: Turn,
        should_stop: Callable[[], bool],
        team: Cluster | None,
        port: ControlPort | None,
    ) -> int:
        def note(_: Path, status: Status) -> None:
            self._reached[turn.member] = status.samples

        run = turn.run
        if not (resume := bool(run.checkpoints() or run.models())):
            if self._record.members[turn.member].life_samples:
                raise UserError(
                    f"{run.path} has lost its checkpoints, so {turn.member} cannot go on"
                )
            shutil.rmtree(run.path, ignore_errors=True)  # of a start that trained nothing
        train(turn.config, run.path, note, should_stop, resume=resume, cluster=team, port=port)
        return max((int(model.stem) for model in run.models()), default=0)

    def _end_turns(self) -> None:
        for team, (turn, work) in list(self._playing.items()):
            if work.done():
                del self._playing[team]
                self._reached.pop(turn.member, None)
                if (samples := work.result()) >= turn.config.run.last_sample:
                    self._rules.end_turn(turn, samples)
                    self._record.save(self._folder)

    def _rate(self, name: str, rival: str) -> None:
        a, b = (find_entrant(word_of(x) or player_file(self._folder, x)) for x in (name, rival))
        seed = tag_of(f"{self._config.run.seed} {name} {rival}".encode())
        results = play_both_ways((a, b), self._setup, self._config.league.games, seed)
        self._record.results.setdefault(name, {})[rival] = results
        if self._record.rated()[-1:] == [name]:
            save_mixture(self._folder, mixture_of(self._record))
        self._record.save(self._folder)

    def _report(self) -> None:
        members, names = self._record.members, [turn.member for turn, _ in self._playing.values()]
        ahead = sum(max(self._reached.get(x, 0) - members[x].life_samples, 0) for x in names)
        self._on_progress(self._folder, self._record.samples + ahead, ", ".join(names))

"""A training run from start to end."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from game_env.moba.game import games_of, training_games
from moba_app.launch.cluster import Cluster
from moba_app.launch.control import Job
from moba_app.launch.horovod import require_engine
from moba_app.launch.journal import Journal, claim_folder
from moba_app.launch.machine import fitted, keep_freed_memory, on_cluster
from moba_app.launch.pipeline import ControlPort, run_pipeline
from moba_app.launch.resuming import check_resumable
from moba_app.launch.seeding import check_players, with_network_of_init
from moba_app.launch.signals import interruption
from moba_app.launch.status import Status
from moba_app.launch.watch import Watch
from moba_core.config import Config, layered
from moba_core.errors import RunError, UserError
from moba_core.run_folder import RunFolder
from moba_core.spec import GameSpec
from moba_core.toml_file import validate
from moba_core.transport.addresses import Host


def train(
    config: Config,
    out: str | Path | None = None,
    on_progress: Callable[[Path, Status], object] = lambda *_: None,
    should_stop: Callable[[], bool] = lambda: False,
    *,
    resume: bool = False,
    cluster: Cluster | None = None,
    port: ControlPort | None = None,
) -> Path:
    """Train a hero by self-play, and return the run's folder.

    Ctrl-C, SIGTERM, SIGHUP and `should_stop` end the run early, with a checkpoint. `resume` goes
    on with the run in `out`. With a `cluster`, this machine is its head; if the caller holds the
    `port`, the other hosts stay for its next run. A script that calls this needs the
    `if __name__ == "__main__":` guard, because roles are spawned.
    """
    path = None if out is None else Path(out).expanduser()
    config = with_network_of_init(config)
    spec = checked_spec(config)
    started, cpu_before = time.monotonic(), _cpu_seconds()
    job = _job(config, spec, cluster)
    if not cluster:  # a cluster's sizes must not be resumed on a laptop
        config = config.model_copy(update={"run": job.config.run})
    if resume:
        if path is None:
            raise UserError("--resume needs the run's folder: add --out RUN")
        check_resumable(path, config)

    with ExitStack() as cleanup:
        if cluster and not port:
            port = cleanup.enter_context(closing(ControlPort(cluster)))
        folder = RunFolder(path) if path and resume else claim_folder(path)
        journal = cleanup.enter_context(closing(Journal(folder, config, spec)))
        config = journal.config
        job.config = layered([job.config.model_dump(), config.players(str)], "settings")
        interrupted = cleanup.enter_context(interruption())

        def is_stopped() -> bool:
            return interrupted.is_set() or should_stop()

        watch = Watch(config.run, folder, journal, on_progress, started, is_stopped)
        cleanup.callback(watch.close)
        restart = 0 if watch.status.restart is None else watch.status.restart + 1
        # None if an earlier launch was killed before it could tell.
        cpu_earlier = watch.status.cpu_seconds if watch.status.samples else 0
        ending: dict[str, Any] = {"state": "failed"}
        watch.report({"kind": "launch"})
        try:
            if config.run.lockstep:
                from moba_app.launch.lockstep import run_lockstep  # loads torch

                keep_freed_memory()
                watch.report({"kind": "start", "restart": restart})
                games = partial(games_of, spec)
                run_lockstep(spec, games, config, folder, watch.report, watch.should_stop, restart)
            else:
                run_pipeline(job, games_of, folder, watch.report, watch.should_stop, restart, port)
            if not interrupted.is_set():
                watch.score_newest()
            ending = {"state": "interrupted" if interrupted.is_set() else "finished"}
        except OSError as error:
            ending["error"] = str(error)
            raise RunError(f"{folder.path}: {error}") from error
        except Exception as error:
            ending["error"] = str(error)
            raise
        finally:
            if cpu_earlier is not None:
                ending["cpu_seconds"] = round(cpu_earlier + _cpu_seconds() - cpu_before, 2)
            watch.record({"kind": "end", **ending})
    return folder.path


def checked_spec(config: Config) -> GameSpec:
    """The game's spec, once the named files, reward, players and engine have been found."""
    spec = training_games(config.changed("actor.games=1")).spec
    check_players(config, spec)
    require_engine(config.learner.allreduce)
    return spec


def _job(config: Config, spec: GameSpec, cluster: Cluster | None) -> Job:
    if not cluster:
        config = fitted(config)
        roles = config.run.model_dump(include={"learners", "ai_servers"})
        alone = validate(Host, {"name": "local", "address": "127.0.0.1", **roles}, "settings")
        return Job(config=config, spec=spec, learning=(alone,))
    if len(cluster.teams) > 1:
        raise UserError("the cluster file has several teams, which only moba league train can use")
    cluster.own(cluster.head.name)
    config = on_cluster(config, *cluster.roles)
    return Job(config=config, spec=spec, learning=cluster.learning)


def _cpu_seconds() -> float:
    """Of this process, and of the children that have ended."""
    return sum(os.times()[:4])

"""All roles in one process, called in turn."""

import itertools
from collections import deque
from collections.abc import Callable
from typing import Any

from ai_server.actor import Actor
from dispatch.router import Router
from game_env.batched import Games
from memory_pool.intake import Intake
from memory_pool.reader import PoolReader
from memory_pool.ring import PoolPlan, PoolWriter, Ring
from moba_core.config import Config
from moba_core.run_folder import RunFolder
from moba_core.shelf import Shelf, hashes_in
from moba_core.spec import GameSpec
from moba_core.transport.messages_pb2 import Catalog, Samples
from moba_core.transport.wire import to_samples
from rl_learner.checkpoint import resume
from rl_learner.hardware import choose_device
from rl_learner.learner import Learner
from rl_learner.publisher import Publisher, Release
from rl_learner.trainer import Progress, Trainer


class _LateActor:
    """An AI server that gets each model but its first `lag` updates late."""

    def __init__(self, games: Games, config: Config, index: int, lag: int) -> None:
        self._lag = lag
        self._coming: deque[tuple[Catalog, dict[bytes, bytes | None]]] = deque()
        self._files: dict[bytes, bytes | None] = {}
        self.actor = Actor(games, config, index, lambda digest: self._files.get(digest))

    def send(self, catalog: Catalog, shelf: Shelf) -> None:
        files = {digest: shelf.get(digest) for digest in hashes_in(catalog)}
        self._coming.append((catalog, files))

    def play(self, update: int) -> Samples:
        while self._coming and (not self._files or self._coming[0][0].update + self._lag <= update):
            self._catalog, self._files = self._coming.popleft()
        self.actor.adopt(self._catalog)
        return to_samples(self.actor.play(), self.actor.layout)


def run_lockstep(
    spec: GameSpec,
    make_games: Callable[[Config], Games],
    config: Config,
    folder: RunFolder,
    report: Callable[[dict[str, Any]], None] = lambda _: None,
    should_stop: Callable[[], bool] = lambda: False,
    restart: int = 0,
    on_update: Callable[[dict[str, float]], object] = lambda _: None,
) -> None:
    """`report` gets means every few seconds, and `on_update` each update's own metrics."""
    learner = Learner(spec, config, device=choose_device(config.learner))
    resume(learner, folder, restart, report)
    plan = PoolPlan.of(config, learner.layout)
    ring = Ring(plan, bytearray(plan.dtype.itemsize))
    pool, router = Intake(PoolWriter(ring)), Router(config.dispatch)
    publisher = Publisher(learner, folder, report)
    publisher.recall(learner.samples)
    team = [
        _LateActor(make_games(config), config, restart << 32 | index, lag)
        for index, lag in zip(range(config.run.ai_servers), itertools.cycle(config.run.lags))
    ]
    actors = itertools.cycle(team)

    def report_with_games(row: dict[str, Any]) -> None:
        report(row)
        if figures := team[0].actor.recent_games():
            report({"kind": "games", "samples": row["samples"], **figures})

    def publish(release: Release) -> None:
        catalog = publisher.publish(release)
        for actor in team:
            actor.send(catalog, publisher.shelf)

    trainer = Trainer(learner, PoolReader(ring, config.pool), publish, report_with_games)
    while (progress := trainer.step(should_stop())) != Progress.DONE:
        if progress == Progress.STARVED:
            router.accept(next(actors).play(learner.version.update))
            router.grant(0)
            for _, samples in router.deliveries():
                pool.accept(b"", samples)
            pool.fill()
        elif trainer.latest:
            on_update(trainer.latest | {"samples": learner.samples})

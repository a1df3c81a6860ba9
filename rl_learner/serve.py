"""The learner process."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue
from typing import Any

from memory_pool.reader import PoolReader
from memory_pool.ring import PoolPlan, Ring
from moba_core.config import Config
from moba_core.run_folder import RunFolder
from moba_core.spec import GameSpec
from moba_core.transport.messages_pb2 import Fetch, Hello, Model, Report, Stop
from moba_core.transport.sockets import Addresses, Client, Server
from rl_learner.allreduce import Alone, TorchAllreduce
from rl_learner.hardware import choose_device
from rl_learner.learner import Learner
from rl_learner.publisher import Publisher, Release
from rl_learner.trainer import Progress, Trainer

STARVED_SLEEP_SECONDS = 0.002
SOURCE_POLL_SECONDS = 0.01


class _ModelSource:
    """Exports, saves and serves models on its own thread, so that training never waits for it."""

    def __init__(self, learner: Learner, folder: RunFolder, addresses: Addresses) -> None:
        self._releases: SimpleQueue[Release | None] = SimpleQueue()
        self._control = Client(addresses.control)
        self._publisher = Publisher(learner, folder, lambda row: _report(self._control, row))
        self._server = Server(addresses.models)
        self._peers: set[bytes] = set()
        self._work = ThreadPoolExecutor(1).submit(self._serve)

    def publish(self, release: Release) -> None:
        if self._work.done():
            self._work.result()  # raises what stopped the thread, such as a full disk
        self._releases.put(release)

    def finish(self) -> None:
        """Wait until every snapshot is on disk."""
        self._releases.put(None)
        self._work.result()
        self._control.close()

    def _serve(self) -> None:
        while True:
            try:
                release = self._releases.get_nowait()
            except Empty:
                self._answer()
                continue
            if release is None:
                return
            if release.checkpoint or self._releases.empty():  # else a newer one is waiting
                catalog = self._publisher.publish(release)
                for peer in self._peers:
                    self._server.send(peer, catalog)
                self._answer()

    def _answer(self) -> None:
        shelf = self._publisher.shelf
        match self._server.receive(SOURCE_POLL_SECONDS):
            case (peer, Hello()):
                self._peers.add(peer)
                if shelf.catalog is not None:
                    self._server.send(peer, shelf.catalog)
            case (peer, Fetch(hash=digest)):
                self._server.send(peer, Model(hash=digest, onnx=shelf.get(digest)))


def _report(control: Client, row: dict[str, Any]) -> None:
    control.send(Report(json=json.dumps(row)))


def serve(
    spec: GameSpec,
    config: Config,
    rank: int,
    plan: PoolPlan,
    buffer: Any,
    folder: RunFolder,
    addresses: Addresses,
) -> None:
    learners = config.run.learners
    device = choose_device(config.learner, rank)
    allreduce = (
        TorchAllreduce(rank, learners, addresses.rendezvous, device) if learners > 1 else Alone()
    )
    learner = Learner(spec, config, allreduce, device)
    control = Client(addresses.control)
    control.send(Hello())
    source = _ModelSource(learner, folder, addresses) if rank == 0 else None
    try:
        trainer = Trainer(
            learner,
            PoolReader(Ring(plan, buffer), config.pool),
            source.publish if source else lambda _: None,
            lambda row: _report(control, row),
        )
        while (progress := trainer.step(isinstance(control.receive(), Stop))) != Progress.DONE:
            if progress == Progress.STARVED:
                time.sleep(STARVED_SLEEP_SECONDS)
    finally:
        if source:
            source.finish()
    control.close()

"""The master learner's thread that exports, saves and serves models, so that it never waits."""

import time
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue

from moba_core.errors import RunError
from moba_core.run_folder import RunFolder
from moba_core.transport.addresses import Addresses
from moba_core.transport.heartbeat import Reporter
from moba_core.transport.messages_pb2 import Fetch, Model, Subscribe
from moba_core.transport.sockets import Server
from moba_core.transport.subscribers import Subscribers
from rl_learner.learner import Learner
from rl_learner.publisher import Publisher, Release

POLL_SECONDS = 0.01


class ModelSource:
    def __init__(self, learner: Learner, folder: RunFolder, addresses: Addresses) -> None:
        self._releases: SimpleQueue[Release | None] = SimpleQueue()
        self._report = Reporter(addresses)
        self._publisher = Publisher(learner, folder, self._report)
        self._server = Server(addresses.local("models"))
        self._subscribers = Subscribers(self._server, self._publisher.shelf)

    def start(self, samples: int) -> None:
        self._publisher.recall(samples)
        self._turned_at = time.monotonic()
        self.work = ThreadPoolExecutor(1).submit(self._serve)

    def publish(self, release: Release) -> None:
        self._releases.put(release)

    def check(self, seconds: float) -> None:
        """The learner's heartbeat would go on while this thread hangs, as on a lost disk."""
        if time.monotonic() > self._turned_at + seconds:
            raise RunError(f"saving or publishing a model has taken more than {seconds:.0f} s")

    def finish(self) -> None:
        """`work` ends once every snapshot is on disk."""
        self._releases.put(None)

    def _serve(self) -> None:
        while True:
            self._turned_at = time.monotonic()
            try:
                release = self._releases.get_nowait()
            except Empty:
                self._answer()
                continue
            if release is None:
                self._report.close()
                return
            if release.checkpoint or self._releases.empty():  # else a newer one is waiting
                self._publisher.publish(release)
                self._subscribers.announce()
                self._answer()
            else:
                self._publisher.note(release)

    def _answer(self) -> None:
        match self._server.receive(POLL_SECONDS):
            case (peer, Subscribe()):
                self._subscribers.note(peer)
            case (peer, Fetch(hash=digest)):
                self._server.send(peer, Model(hash=digest, onnx=self._publisher.shelf.get(digest)))

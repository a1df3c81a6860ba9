"""The master learner's weights as model files, catalogs and snapshots on disk."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import onnx
from torch import Tensor

from moba_core.errors import Diverged
from moba_core.files import write_atomically
from moba_core.model_file import ModelInfo
from moba_core.payoffs import Payoffs
from moba_core.players import sources
from moba_core.run_folder import RunFolder
from moba_core.shelf import Shelf, model_hash
from moba_core.transport.messages_pb2 import Catalog
from rl_learner.checkpoint import checkpoint_bytes
from rl_learner.export import Exporter, copy_weights
from rl_learner.learner import Learner
from rl_learner.matchmaker import Matchmaker
from rl_learner.quantise import plays_in_int8, with_int8_lstm

log = logging.getLogger(__name__)

KEPT_CHECKPOINTS = 3
_NOT_IN_THE_FILE = {"factory", "sequence_steps", "central_critic"}


@dataclass(frozen=True)
class Release:
    """A private copy of a learner's weights. With a checkpoint, it is a snapshot."""

    weights: dict[str, Tensor]
    info: ModelInfo
    checkpoint: bytes | None
    outcomes: Sequence[tuple[int, int]]
    """Of the games against opponents since the last release: a tag, and 1, 0 or -1."""

    @classmethod
    def of(
        cls, learner: Learner, snapshot: bool, outcomes: Sequence[tuple[int, int]] = ()
    ) -> Release:
        weights, config = copy_weights(learner.network), learner.config
        if not all(x.sum().isfinite() for x in weights.values()):
            raise Diverged("the weights are no longer finite; they were not published or saved")
        info = ModelInfo(
            spec=learner.spec,
            reaction_delay=config.game.reaction_delay,
            actions_per_minute=config.game.actions_per_minute,
            network=config.network.model_dump(exclude_defaults=True, exclude=_NOT_IN_THE_FILE),
            state_width=2 * config.network.lstm_width,
            samples=learner.samples,
            **learner.version._asdict(),
        )
        return cls(weights, info, checkpoint_bytes(learner) if snapshot else None, outcomes)


class Publisher:
    """Does the slow half of publishing. It reads only releases, so it can run beside training."""

    def __init__(
        self, learner: Learner, folder: RunFolder, report: Callable[[dict[str, Any]], None]
    ) -> None:
        self.shelf = Shelf()
        self._exporter = Exporter(learner.network)
        self._int8 = plays_in_int8(learner.config)
        self._folder, self._report = folder, report
        config = learner.config
        self._past_models = config.actor.past_models
        self._matchmaker = Matchmaker(config.actor, self._shelve)
        self._teachers = [self._shelve(sources(name)[0].read()) for name in config.learner.teachers]

    def recall(self, samples: int) -> None:
        """Offer the snapshots before `samples` as opponents again, with what is known of them."""
        self._matchmaker.payoffs = Payoffs.load(self._folder.payoffs)
        earlier = [path for path in self._folder.models() if path < self._folder.model(samples)]
        for path in earlier[-self._past_models :]:
            try:
                onnx.checker.check_model(exported := path.read_bytes())
            except ValueError, onnx.checker.ValidationError:
                log.warning("%s is damaged, and will not be an opponent", path)
            else:
                self._matchmaker.add_snapshot(exported, self._shelve(exported))

    def note(self, release: Release) -> None:
        """All that is needed of a release which a newer one has overtaken."""
        for tag, outcome in release.outcomes:
            self._matchmaker.payoffs.note(tag, outcome)

    def publish(self, release: Release) -> Catalog:
        self.note(release)
        info = release.info
        exported = self._exporter.export(release.weights, info)
        digest = self._shelve(exported)
        if release.checkpoint:
            self._save(info.samples, exported, release.checkpoint)
            self._matchmaker.add_snapshot(exported, digest)
        age = info.model_dump(include={"restart", "update", "samples"})
        opponents = self._matchmaker.offer()
        catalog = Catalog(latest=digest, opponents=opponents, teachers=self._teachers, **age)
        self.shelf.offer(catalog)
        return catalog

    def _shelve(self, exported: bytes) -> bytes:
        played = with_int8_lstm(exported) if self._int8 else exported
        self.shelf.put(digest := model_hash(played), played)
        return digest

    def _save(self, samples: int, exported: bytes, checkpoint: bytes) -> None:
        self._matchmaker.payoffs.save(self._folder.payoffs, self._matchmaker.tags)
        write_atomically(self._folder.checkpoint(samples), checkpoint)
        write_atomically(self._folder.model(samples), exported)
        for old in self._folder.checkpoints()[:-KEPT_CHECKPOINTS]:
            old.unlink()
        self._report({"kind": "snapshot", "samples": samples})

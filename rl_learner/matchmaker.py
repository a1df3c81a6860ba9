"""The opponents that the master learner offers, and their chances."""

from collections import deque
from collections.abc import Callable

import numpy as np

from moba_core.payoffs import Payoffs, chances, tag_of
from moba_core.players import is_scripted, sources, word_of
from moba_core.settings import ActorConfig
from moba_core.transport.messages_pb2 import Opponent


class Matchmaker:
    """They are `actor.opponents`, or else the run's own snapshots. `shelve` offers a file."""

    def __init__(self, config: ActorConfig, shelve: Callable[[bytes], bytes]) -> None:
        self._config, self.payoffs = config, Payoffs()
        self._opponents: deque[Opponent] = deque()  # each `chance` is a weight until it is offered
        for name in config.opponents:
            if is_scripted(name):
                script = word_of(name)
                self._opponents.append(
                    Opponent(script=script, tag=tag_of(script.encode()), chance=1)
                )
                continue
            for source in sources(name):
                model = source.read()
                self._add(model, shelve(model), source.chance, source.temperature)

    @property
    def tags(self) -> list[int]:
        return [opponent.tag for opponent in self._opponents]

    def add_snapshot(self, model: bytes, digest: bytes) -> None:
        if not self._config.opponents:
            self._add(model, digest, 1, self._config.temperature)
            if len(self._opponents) > self._config.past_models:
                self._opponents.popleft()

    def offer(self) -> list[Opponent]:
        scores = np.array([self.payoffs.score(tag) for tag in self.tags])
        weights = np.array([opponent.chance for opponent in self._opponents])
        shares = self._config.past_opponents * chances(self._config.matchmaking, scores, weights)
        offered = [Opponent() for _ in shares]
        for copy, opponent, share in zip(offered, self._opponents, shares, strict=True):
            copy.CopyFrom(opponent)
            copy.chance = share
        return offered

    def _add(self, model: bytes, digest: bytes, weight: float, temperature: float) -> None:
        opponent = Opponent(hash=digest, tag=tag_of(model), chance=weight, temperature=temperature)
        self._opponents.append(opponent)

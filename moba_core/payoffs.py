"""How a learner has lately done against each opponent, and whom it should therefore meet."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from moba_core.errors import UserError
from moba_core.files import write_atomically

DECAY = 0.99  # of the earlier games against an opponent, at each new one
FORGOTTEN_BELOW = 0.5
FORGOTTEN_SHARE = 15 / 65  # beside 35% self-play and 50% PFSP
_STORED = TypeAdapter(dict[str, tuple[float, float]])


def tag_of(player: bytes) -> int:
    """Names a model's file, or a bot's name, in samples. It is never 0."""
    return int.from_bytes(hashlib.sha256(player).digest()[:8]) >> 1 or 1


class Payoffs:
    """A draw counts half."""

    def __init__(self) -> None:
        self._table: dict[int, tuple[float, float]] = {}  # by tag: points and games

    def note(self, tag: int, outcome: int) -> None:
        points, games = self._table.get(tag, (0, 0))
        self._table[tag] = DECAY * points + (outcome + 1) / 2, DECAY * games + 1

    def games(self, tag: int) -> float:
        return self._table.get(tag, (0, 0))[1]

    def score(self, tag: int) -> float:
        """With one drawn game added, so that a stranger counts as an equal."""
        points, games = self._table.get(tag, (0, 0))
        return (points + 0.5) / (games + 1)

    def save(self, path: Path, tags: Iterable[int]) -> None:
        kept = {f"{tag:016x}": self._table[tag] for tag in tags if tag in self._table}
        write_atomically(path, json.dumps(kept).encode())

    @classmethod
    def load(cls, path: Path) -> Payoffs:
        payoffs = cls()
        try:
            stored = _STORED.validate_json(path.read_bytes()) if path.exists() else {}
            payoffs._table = {int(tag, 16): row for tag, row in stored.items()}
        except ValueError:
            raise UserError(f"{path} is damaged; delete it, and the scores start anew") from None
        return payoffs


def chances(matchmaking: str, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of meeting each opponent, from the learner's scores against them. The rest is self-play."""

    def shares(priority: np.ndarray | float) -> np.ndarray:
        weighted = weights * priority
        return weighted / (weighted.sum() or 1)

    hard = (1 - scores) ** 2
    match matchmaking:
        case "pfsp":
            return shares(hard)
        case "main":
            forgotten = shares(hard * (scores < FORGOTTEN_BELOW))
            return (1 - FORGOTTEN_SHARE) * shares(hard) + FORGOTTEN_SHARE * forgotten
        case "climb":
            last = np.arange(len(scores)) == len(scores) - 1
            return (last + shares(scores * (1 - scores))) / 2
    return shares(1)

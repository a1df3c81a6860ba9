"""Where things lie in a run's folder."""

from dataclasses import dataclass
from pathlib import Path

from moba_core.errors import UserError
from moba_core.files import new_numbered_folder

FORMAT_VERSION = 1
LEAGUE_FILE = "league.json"
"""In a league's folder, whose `members/` are runs."""


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def config(self) -> Path:
        return self.path / "config.toml"

    @property
    def description(self) -> Path:
        return self.path / "run.json"

    @property
    def game_files(self) -> Path:
        return self.path / "game"

    @property
    def payoffs(self) -> Path:
        return self.path / "payoffs.json"

    @property
    def metrics(self) -> Path:
        return self.path / "metrics.jsonl"

    @property
    def live(self) -> Path:
        return self.path / "live.json"

    @property
    def tensorboard(self) -> Path:
        return self.path / "tensorboard"

    def log(self, role: str) -> Path:
        return self.path / "logs" / f"{role}.log"

    def model(self, samples: int) -> Path:
        return self.path / "models" / f"{samples:013d}.onnx"

    def checkpoint(self, samples: int) -> Path:
        return self.path / "checkpoints" / f"{samples:013d}.pt"

    def new_ladder(self) -> Path:
        return new_numbered_folder(self.path / "ladders")

    def models(self) -> list[Path]:
        """Oldest first."""
        return _numbered(self.model(0))

    def checkpoints(self) -> list[Path]:
        """Oldest first."""
        return _numbered(self.checkpoint(0))

    def newest_model(self) -> Path:
        if not (models := self.models()):
            raise UserError(f"{self.path}: no model in this folder; expected a run's folder")
        return models[-1]


def _numbered(like: Path) -> list[Path]:
    """Files named as we name them, so never a copy that a user has put beside them."""
    return sorted(like.parent.glob("[0-9]" * len(like.stem) + like.suffix))

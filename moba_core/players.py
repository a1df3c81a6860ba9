"""From a player's name to its model files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field, StringConstraints

from moba_core.errors import UserError
from moba_core.files import write_atomically
from moba_core.run_folder import RunFolder
from moba_core.versioned import read_versioned

MAX_MODEL_BYTES = 1 << 29
MAX_PLAYERS = 1024
TRAINED = {"trained:novice": 1.0, "trained:skilled": 1.0, "trained:master": 0.4}
"""The shipped models, and the temperature that each plays at."""
MIXTURE = "mixture.json"
"""In a league's folder: the models in `players/` that it draws from, and their chances."""
FORMAT_VERSION = 1


class Source(NamedTuple):
    path: Path
    chance: float = 1.0
    temperature: float = 1.0

    def read(self) -> bytes:
        try:
            if self.path.stat().st_size > MAX_MODEL_BYTES:
                raise UserError(f"{self.path}: larger than the limit of 512 MiB")
            return self.path.read_bytes()
        except OSError as error:
            raise UserError(f"{self.path}: {error.strerror}") from None


class _Mixture(BaseModel):
    format_version: int = FORMAT_VERSION
    chances: dict[
        Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")],
        Annotated[float, Field(gt=0, le=1)],
    ] = Field(min_length=1, max_length=MAX_PLAYERS)


def word_of(player: str | Path) -> str:
    """A name such as `bot:hard` in its plain form, or nothing if the player is a path."""
    word = player.strip().lower() if isinstance(player, str) else ""
    return word if word == "random" or word.startswith(("bot:", "trained:")) else ""


def is_scripted(player: str | Path) -> bool:
    return word_of(player).startswith(("random", "bot:"))


def is_league(player: str | Path) -> bool:
    return not word_of(player) and (Path(player).expanduser() / MIXTURE).exists()


def sources(player: str | Path) -> list[Source]:
    """Of an `.onnx` file, a run's newest model, one of `TRAINED`, or a league: likeliest first."""
    if (word := word_of(player)) in TRAINED:
        path = Path(__file__).parent / f"{word.replace(':', '/')}.onnx"
        return [Source(path, temperature=TRAINED[word])]
    path = Path(player).expanduser()
    if not is_league(path):
        return [Source(RunFolder(path).newest_model() if path.is_dir() else path)]
    file = path / MIXTURE
    chances = read_versioned(_Mixture, file.read_bytes(), file, f"{file} is damaged").chances
    names, total = sorted(chances, key=lambda name: -chances[name]), sum(chances.values())
    return [Source(player_file(path, name), chances[name] / total) for name in names]


def player_file(folder: Path, name: str) -> Path:
    return folder / "players" / f"{name}.onnx"


def save_mixture(folder: Path, chances: Mapping[str, float]) -> None:
    mixture = _Mixture(chances=dict(chances))
    write_atomically(folder / MIXTURE, mixture.model_dump_json(indent=2).encode())

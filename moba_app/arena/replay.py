"""A replay file: a numpy archive of one game's description, actions, scenes and minds."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt

from game_env.moba.view.cards import HeroCard
from game_env.moba.view.scene import SCENE, Stage, is_drawable
from moba_app.arena.minds import MIND
from moba_core.errors import UserError
from moba_core.files import write_atomically

FORMAT_VERSION = 1
MAX_BYTES = 1 << 28

type Winner = Literal["blue", "red"] | None


class About(BaseModel):
    """Pairs are blue's, then red's."""

    format_version: int = FORMAT_VERSION
    rules_version: int
    players: tuple[str, str]
    heroes: tuple[str, str]
    winner: Winner
    finished: bool
    """False if its player left before the end."""
    stage: Stage
    cards: tuple[HeroCard, HeroCard]
    # The rest is needed only to simulate the game again.
    seed: Annotated[int, Field(ge=0, lt=2**64)]
    setup: str
    hero_numbers: tuple[NonNegativeInt, NonNegativeInt]
    delays: tuple[Literal[0, 1], Literal[0, 1]]
    action_caps: tuple[NonNegativeInt, NonNegativeInt] = (0, 0)


@dataclass(frozen=True)
class Replay:
    about: About
    actions: np.ndarray  # int8 [decision, side, head]
    scenes: np.ndarray  # SCENE [decision + 1]
    minds: np.ndarray  # MIND [decision, side]

    def save(self, path: Path) -> None:
        about = np.frombuffer(self.about.model_dump_json().encode(), np.uint8)
        buffer = io.BytesIO()
        np.savez_compressed(
            buffer, about=about, actions=self.actions, scenes=self.scenes, minds=self.minds
        )
        write_atomically(path, buffer.getvalue())


def load_replay(path: str | Path) -> Replay:
    """Open a replay, whichever rules it was played by."""
    try:
        with Path(path).expanduser().open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
                raise UserError(f"{path}: unpacks to more than the limit of 256 MiB")
            about = json.loads(archive["about"].tobytes())
            if about["format_version"] > FORMAT_VERSION:
                raise UserError(f"{path}: made by a newer release of moba; upgrade to open it")
            actions, scenes, minds = (archive[name] for name in ("actions", "scenes", "minds"))
            fits = scenes.dtype == SCENE and scenes.shape == (len(actions) + 1,)
            fits = fits and minds.dtype == MIND and minds.shape == (len(actions), 2)
            if fits and actions.ndim == 3 and is_drawable(scenes):
                return Replay(About(**about), actions, scenes, minds)
    except UserError:
        raise
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    except _DAMAGE:
        pass
    raise UserError(f"{path}: not a moba replay, or a damaged one")


_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, MemoryError),
    *(AttributeError, KeyError, TypeError, ValueError),
)

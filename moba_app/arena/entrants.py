"""From a player's name to something that can sit down and play."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ai_server.inference import Model
from ai_server.players import ModelPlayer, Player, RandomPlayer
from game_env.moba.bots.bot import Bot
from game_env.moba.bots.styles import STYLES
from game_env.moba.schema import Hero
from game_env.moba.spec import SPEC
from moba_core.config import GameConfig
from moba_core.errors import UserError
from moba_core.run_folder import RunFolder


@dataclass(frozen=True)
class Entrant:
    seat: Callable[[Hero, np.ndarray], Player]
    """Makes a player of this hero, for one game per seed."""
    hero: str | None = None
    """The hero that it was trained with."""
    delay: int = GameConfig().reaction_delay


def find_entrant(name: str | Path) -> Entrant:
    """`random`, `bot:easy`, `bot:normal`, `bot:hard`, a run folder or an `.onnx` file."""
    word = name.strip().lower() if isinstance(name, str) else ""
    bots = {f"bot:{level}": style for level, style in STYLES.items()}
    if word == "random":
        return Entrant(lambda _, seeds: RandomPlayer(SPEC, seeds))
    if word in bots:
        return Entrant(lambda hero, seeds: Bot(bots[word], hero, seeds))
    path = Path(name).expanduser()
    if not path.exists():
        raise UserError(
            f"no player {str(name)!r}: give random, {', '.join(bots)}, "
            "or the path of a run folder or an .onnx file"
        )
    model = Model.load(RunFolder(path).newest_model() if path.is_dir() else path)
    if model.info.spec != SPEC:
        made_for = f"{model.info.spec.name!r}, rules version {model.info.spec.rules_version}"
        raise UserError(f"{name}: trained on other observations than this game's ({made_for})")
    return Entrant(
        lambda _, seeds: ModelPlayer(model, seeds), model.info.hero, model.info.reaction_delay
    )

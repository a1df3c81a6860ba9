"""The options that every Python interface takes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from game_env.moba.game import MobaGames
from game_env.moba.rewards import RewardFunction
from game_env.moba.setup import Names, load_setup
from game_env.moba.state import TICKS_PER_DECISION, TICKS_PER_SECOND
from moba_core.errors import UserError
from moba_core.settings import ActorConfig, GameConfig, RewardWeights
from moba_core.toml_file import validate

METADATA: dict[str, Any] = {
    "name": "moba_1v1_v0",
    "render_modes": ["rgb_array"],
    "render_fps": TICKS_PER_SECOND / TICKS_PER_DECISION,
}


def make_games(
    games: int,
    *,
    hero: Names = "mage",
    enemy_hero: Names = "",
    map: str | Path = "",
    reaction_delay: int = 1,
    actions_per_minute: int = 0,
    random_starts: float = 0.0,
    reward: Mapping[str, float] | None = None,
    reward_function: RewardFunction | None = None,
) -> MobaGames:
    """Games that have yet to be reset. Blue plays `hero`, and red `enemy_hero`."""
    validate(ActorConfig, {"games": games}, "options")
    values = {"reaction_delay": reaction_delay, "random_starts": random_starts}
    game = validate(GameConfig, values | {"actions_per_minute": actions_per_minute}, "options")
    return MobaGames(
        games,
        load_setup(hero, enemy_hero, map),
        reward=validate(RewardWeights, dict(reward or {}), "reward"),
        reward_function=reward_function,
        delays=game.reaction_delay,
        action_caps=game.actions_per_minute,
        random_starts=game.random_starts,
    )


def batched_env(games: int, seed: int | None = None, **options: Any) -> MobaGames:
    """Many games that step in one call, ready to play. The options are `make_games`'s."""
    batch = make_games(games, **options)
    batch.reset(np.arange(games), np.random.default_rng(seed).integers(2**63, size=games))
    return batch


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "rgb_array"):
        raise UserError(f"render_mode must be 'rgb_array' or None, not {mode!r}")
    return mode

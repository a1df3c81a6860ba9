"""Games against a built-in opponent, as Gymnasium environments. The learner plays blue."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from game_env.adapters.observations import Observations
from game_env.adapters.options import METADATA, checked_render_mode, make_games
from game_env.moba.bots.bot import SCRIPTED, scripted_seat
from game_env.players import Player
from moba_core.errors import UserError
from moba_core.rollout import opaque

type Observation = dict[str, np.ndarray]
type Opponent = str | Callable[[Observation], Any]


class _Function:
    """A callable as a player. It is called once per game."""

    def __init__(self, function: Callable[[Observation], Any], observations: Observations) -> None:
        self._function, self._observations = function, observations

    def reset(self, games: np.ndarray, seeds: np.ndarray) -> None:
        if hasattr(self._function, "reset"):
            self._function.reset()

    def act(self, frames: np.ndarray, games: np.ndarray) -> np.ndarray:
        seen = (self._observations.to_dict(frames[row, ...]) for row in range(len(frames)))
        return np.array(list(map(self._function, seen)))


class _Versus:
    def __init__(self, count: int, opponent: Opponent, options: dict[str, Any]) -> None:
        self.games = games = make_games(count, **options)
        self.observations = Observations(games.spec)
        self.frames = games.frames[:, 0]
        self.every = np.arange(count)
        self._enemy_frames = opaque(games.frames)[:, 1]
        self._opponent: Player
        if isinstance(opponent, str) and (seat := scripted_seat(opponent)):
            self._opponent = seat(games.rules, games.heroes[:, 1], self.every)
        elif hasattr(opponent, "seat"):  # a loaded model, which plays all games in one call
            self._opponent = opponent.seat(games.spec, self.every)
            games.delays[:, 1] = getattr(opponent, "reaction_delay", games.delays[:, 1])
            games.action_caps[:, 1] = getattr(opponent, "actions_per_minute", 0)
        elif callable(opponent):
            if count > 1 and hasattr(opponent, "reset"):
                raise UserError("an opponent with a memory needs vectorization_mode='async'")
            self._opponent = _Function(opponent, self.observations)
        else:
            raise UserError(
                f"no opponent {opponent!r}: give {', '.join(SCRIPTED)}, or a callable such as "
                "ai_server.load_agent(RUN)"
            )

    def reset(self, games: np.ndarray, rng: np.random.Generator) -> None:
        self.games.reset(games, rng.integers(2**63, size=len(games)))
        self._opponent.reset(games, rng.integers(2**63, size=len(games)))

    def step(self, actions: np.ndarray) -> None:
        frames = np.ascontiguousarray(self._enemy_frames).view(self.frames.dtype)
        replies = self._opponent.act(frames, self.every)
        heads = len(self.games.spec.heads)
        for whose, array in {"an": actions, "the opponent's": replies}.items():
            if array.shape != (len(frames), heads):
                raise UserError(f"{whose} action must be {heads} integers for each game")
        self.games.step(np.concatenate([actions, replies], axis=1).reshape(-1, 2, heads))


class MobaEnv(gymnasium.Env):
    """`Moba1v1-v0`. The other options are those of `make_games`."""

    metadata = METADATA

    def __init__(
        self, opponent: Opponent = "bot:normal", render_mode: str | None = None, **options: Any
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self._versus = _Versus(1, opponent, options)
        self.games, self._observations = self._versus.games, self._versus.observations
        self._frame = self._versus.frames[0, ...]
        self.observation_space = self._observations.space()
        self.action_space = self._observations.action_space()

    def reset(
        self, *, seed: int | None = None, options: Any = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._versus.reset(self._versus.every, self.np_random)
        return self._observations.to_dict(self._frame), {"outcome": 0}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        games = self.games
        if games.finished[0]:
            raise UserError("no game is being played; call reset()")
        self._versus.step(np.asarray(action)[None])
        observation, info = (
            self._observations.to_dict(self._frame),
            {"outcome": games.outcomes.item(0)},
        )
        return observation, games.rewards.item(0), games.finished.item(0), False, info

    def action_masks(self) -> np.ndarray:
        """One flat mask, as MaskablePPO wants it."""
        return self._observations.flat_masks(self._frame)

    def render(self) -> Any:
        return self.games.render() if self.render_mode else None


class MobaVectorEnv(VectorEnv):
    """`gymnasium.make_vec("Moba1v1-v0", n)`. A finished game starts anew at the next step."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int,
        opponent: Opponent = "bot:normal",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.num_envs, self.render_mode = num_envs, checked_render_mode(render_mode)
        self._versus = _Versus(num_envs, opponent, options)
        self.games, self._observations = self._versus.games, self._versus.observations
        self.single_observation_space = self._observations.space()
        self.single_action_space = self._observations.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: Any = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        wanted = (options or {}).get("reset_mask", slice(None))
        self._versus.reset(self._versus.every[wanted], self.np_random)
        return self._observations.to_dict(self._versus.frames), {}

    def step(self, actions: Any) -> tuple[Observation, np.ndarray, np.ndarray, np.ndarray, dict]:
        games = self.games
        over = np.flatnonzero(games.finished)
        self._versus.step(np.asarray(actions))
        if len(over):
            self._versus.reset(over, self.np_random)
        ended = games.finished.copy()
        info = {"outcome": games.outcomes[:, 0].copy(), "_outcome": ended.copy()}
        observations = self._observations.to_dict(self._versus.frames)
        return observations, games.rewards[:, 0].copy(), ended, np.zeros_like(ended), info

    def action_masks(self) -> np.ndarray:
        return self._observations.flat_masks(self._versus.frames)

    def render(self) -> Any:
        return tuple(map(self.games.render, range(self.num_envs))) if self.render_mode else None

"""One game as a PettingZoo parallel environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from game_env.adapters.observations import Observations
from game_env.adapters.options import METADATA, checked_render_mode, make_games
from game_env.moba.state import SIDES
from moba_core.errors import UserError

type PerAgent = dict[str, Any]


class ParallelMoba(ParallelEnv):
    """The agents are `blue` and `red`. The options are those of `make_games`."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.games = make_games(1, **options)
        self._observations = Observations(self.games.spec)
        self._rng = np.random.default_rng()
        self.possible_agents = list(SIDES)
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._observations.space() for agent in SIDES}
        self.action_spaces = {agent: self._observations.action_space() for agent in SIDES}

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[PerAgent, PerAgent]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.games.reset(np.arange(1), self._rng.integers(2**63, size=1))
        self.agents = list(SIDES)
        return self._observe()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[PerAgent, PerAgent, PerAgent, PerAgent, PerAgent]:
        if not self.agents:
            raise UserError("no game is being played; call reset()")
        if missing := [agent for agent in SIDES if agent not in actions]:
            raise UserError(f"no action for {missing[0]!r}")
        self.games.step(np.array([[actions[agent] for agent in SIDES]]))
        observations, infos = self._observe()
        over = bool(self.games.finished[0])
        self.agents = [] if over else self.agents
        rewards = dict(zip(SIDES, self.games.rewards[0].tolist(), strict=True))
        return observations, rewards, dict.fromkeys(SIDES, over), dict.fromkeys(SIDES, False), infos

    def render(self) -> np.ndarray | None:
        return self.games.render() if self.render_mode else None

    def _observe(self) -> tuple[PerAgent, PerAgent]:
        frames, to_dict = self.games.frames[0], self._observations.to_dict
        outcomes = self.games.outcomes[0].tolist()
        return (
            {agent: to_dict(frames[side, ...]) for side, agent in enumerate(SIDES)},
            {agent: {"outcome": outcomes[side]} for side, agent in enumerate(SIDES)},
        )

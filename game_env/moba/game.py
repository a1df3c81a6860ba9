"""Many MOBA games behind the batched interface."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from game_env.compiled import Record, kernel, rule
from game_env.moba.masks import write_masks
from game_env.moba.observe import observe
from game_env.moba.orders import take_action
from game_env.moba.rules import is_over, play_decision, start
from game_env.moba.schema import Hero, Map, load_hero, load_map
from game_env.moba.spec import NAMED_FRAME, SPEC
from game_env.moba.state import CRYSTAL, GAME, SCORE, TERMS, UNITS
from game_env.moba.tables import build_rules
from game_env.moba.vision import look
from moba_core.config import Config, RewardConfig
from moba_core.errors import UserError


class MobaGames:
    """`count` games between blue's and red's hero; see `game_env.batched.Games`.

    Call `reset` before the first step. `delays` is the reaction delay, 0 or 1: one for all, per
    side, or [game, side]. `random_starts` is the share of games that start from random positions.
    """

    spec = SPEC

    def __init__(
        self,
        count: int,
        heroes: Sequence[Hero],
        *,
        lane: Map | None = None,
        reward: RewardConfig | None = None,
        delays: ArrayLike = 1,
        random_starts: float = 0.0,
    ) -> None:
        self.rules = build_rules(heroes, lane or load_map())
        self.state = np.zeros(count, GAME)
        self.frames = np.zeros((count, 2), SPEC.frame_dtype)
        self.rewards = np.zeros((count, 2), np.float32)
        self.finished = np.ones(count, bool)
        self.outcomes = np.zeros((count, 2), np.int8)
        weights = reward or RewardConfig()
        self._weights = np.array([tuple(getattr(weights, term) for term in TERMS)], SCORE)
        self._delays = np.broadcast_to(delays, (count, 2))
        self._random_starts = float(random_starts)
        self._named = self.frames.view(NAMED_FRAME)
        self._bytes = self.frames.view(np.uint8)
        self._ranks = np.zeros(UNITS, np.int32)
        self._head_sizes = np.tile(np.array([h.size for h in SPEC.heads], np.uint64), (count, 2, 1))
        self._all = np.arange(count)

    def reset(self, games: np.ndarray, seeds: np.ndarray) -> None:
        games = self._all[games]
        self.state.view(np.uint8).reshape(len(self.state), -1)[games] = 0
        self.state["random"][games] = seeds
        self.state["sides"]["delay"][games] = self._delays[games]
        self.rewards[games] = self.outcomes[games] = self.finished[games] = 0
        _start(self.state, self.rules, games, self._random_starts)
        self.refresh(games)

    def step(self, actions: np.ndarray) -> None:
        expected = (*self.rewards.shape, len(SPEC.heads))
        if actions.shape != expected or actions.dtype.kind not in "iu":
            raise UserError(f"actions must be integers of shape {expected}")
        actions = np.ascontiguousarray(actions, np.int64)
        if (outside := actions.view(np.uint64) >= self._head_sizes).any():  # negative ones too
            head = SPEC.heads[np.argwhere(outside)[0, -1]]
            raise UserError(f"{head.name} must be from 0 to {head.size - 1}")
        playing = np.flatnonzero(~self.finished)
        self.rewards[:] = 0
        _play(self.state, self.rules, playing, actions, self._named)
        _pay(self.state, self.rules, playing, self._weights, self.rewards, self.finished,
             self.outcomes)  # fmt: skip
        self.refresh(playing)

    def refresh(self, games: np.ndarray) -> None:
        """Write these games' frames from `state`. Needed only after editing `state` by hand."""
        self._bytes[games] = 0
        _show(self.state, self.rules, games, self._named, self._ranks)


def training_games(config: Config) -> MobaGames:
    """One AI server's games."""
    return MobaGames(
        config.actor.games,
        [load_hero(config.game.hero)] * 2,
        reward=config.reward,
        delays=config.game.reaction_delay,
        random_starts=config.game.random_starts,
    )


@kernel
def _start(state: np.ndarray, rules: np.ndarray, games: np.ndarray, random_starts: float) -> None:
    for g in games:
        start(state[g], rules[0], random_starts)


@kernel
def _play(
    state: np.ndarray, rules: np.ndarray, games: np.ndarray, actions: np.ndarray, frames: np.ndarray
) -> None:
    for g in games:
        for s in range(2):
            take_action(state[g].sides[s], actions[g, s], frames[g, s].masks)
        play_decision(state[g], rules[0])


@rule
def _collect(side: Record, weights: Record) -> float:
    """What a side's weighted score has gained since the last call."""
    score = side.score
    total = (
        weights.health * score.health
        + weights.tower_health * score.tower_health
        + weights.gold * score.gold
        + weights.mana * score.mana
        + weights.death * score.death
        + weights.kill * score.kill
        + weights.experience * score.experience
        + weights.last_hit * score.last_hit
        + weights.win * score.win
    )
    gain, side.paid = total - side.paid, total
    return gain


@kernel
def _pay(
    state: np.ndarray,
    rules: np.ndarray,
    games: np.ndarray,
    weights: np.ndarray,
    rewards: np.ndarray,
    finished: np.ndarray,
    outcomes: np.ndarray,
) -> None:
    for g in games:
        blue, red = state[g].sides[0], state[g].sides[1]
        lead = _collect(blue, weights[0]) - _collect(red, weights[0])
        rewards[g, 0], rewards[g, 1] = lead, -lead
        finished[g] = is_over(state[g], rules[0])
        outcome = int(blue.units[CRYSTAL].alive) - int(red.units[CRYSTAL].alive)
        outcomes[g, 0], outcomes[g, 1] = outcome, -outcome


@kernel
def _show(
    state: np.ndarray, rules: np.ndarray, games: np.ndarray, frames: np.ndarray, ranks: np.ndarray
) -> None:
    for g in games:
        game = state[g]
        for s in range(2):
            side, foe = game.sides[s], game.sides[1 - s]
            look(side, foe, rules[0], game.tick)
            observe(frames[g, s], side, foe, game, rules[0], ranks)
            write_masks(frames[g, s], side, foe, rules[0], game.tick)

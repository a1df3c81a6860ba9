"""Many MOBA games behind the batched interface."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from game_env.compiled import kernel
from game_env.moba.bots.bot import scripted_seat
from game_env.moba.masks import write_masks
from game_env.moba.observe import observe
from game_env.moba.orders import take_action
from game_env.moba.rewards import RewardFunction, Step, custom_rewards, pay
from game_env.moba.rules import play_decision, start
from game_env.moba.setup import Setup, load_setup
from game_env.moba.spec import NAMED_FRAME, SPEC
from game_env.moba.state import BURST, DECISIONS_PER_MINUTE, GAME, SCORE, TERMS, UNITS
from game_env.moba.tables import build_rules
from game_env.moba.view.painter import Painter
from game_env.moba.view.scene import scenes_of, stage_of
from game_env.moba.vision import look
from game_env.players import Player
from moba_core.config import Config
from moba_core.errors import UserError
from moba_core.import_path import load_callable
from moba_core.settings import RewardWeights
from moba_core.spec import GameSpec


class MobaGames:
    """`count` games of a setup; see `game_env.batched.Games`.

    Call `reset` before the first step. `delays` is the reaction delay, 0 or 1: one for all, per
    side, or [game, side]. `action_caps` is the actions per minute likewise, with 0 for no cap.
    `random_starts` is the share of games that start from random positions.
    """

    def __init__(
        self,
        count: int,
        setup: Setup,
        *,
        reward: RewardWeights | None = None,
        reward_function: RewardFunction | None = None,
        delays: ArrayLike = 1,
        action_caps: ArrayLike = 0,
        random_starts: float = 0.0,
    ) -> None:
        self.setup, self.spec = setup, SPEC.with_setup(setup.to_json())
        self.rules = build_rules(setup.roster, setup.map)
        self.match_ups = setup.match_ups
        self.heroes = np.zeros((count, 2), np.intp)
        """Each side's hero, as an index into `setup.roster`."""
        self.state = np.zeros(count, GAME)
        self.frames = np.zeros((count, 2), SPEC.frame_dtype)
        self.rewards = np.zeros((count, 2), np.float32)
        self.finished = np.ones(count, bool)
        self.outcomes = np.zeros((count, 2), np.int8)
        weights = reward or RewardWeights()
        self._weights = np.array([tuple(getattr(weights, term) for term in TERMS)], SCORE)
        self._reward_function = reward_function
        self.delays = np.broadcast_to(delays, (count, 2)).copy()
        self.action_caps = np.broadcast_to(action_caps, (count, 2)).copy()
        self._known: dict[str, np.ndarray] = {}
        self._random_starts = float(random_starts)
        self._named = self.frames.view(NAMED_FRAME)
        self._bytes = self.frames.view(np.uint8)
        self._ranks = np.zeros(UNITS, np.int32)
        self._head_sizes = np.tile(np.array([h.size for h in SPEC.heads], np.uint64), (count, 2, 1))
        self._scores = self.state["sides"]["score"][..., None].view(np.float64)
        self._all = np.arange(count)

    def reset(self, games: np.ndarray, seeds: np.ndarray, heroes: np.ndarray | None = None) -> None:
        """Without `heroes` [game, side], consecutive seeds take the setup's match-ups in turn."""
        games = self._all[games]
        if heroes is None:
            heroes = self.match_ups[np.asarray(seeds) % len(self.match_ups)]
        elif not np.isin(heroes, self.match_ups).all():
            raise UserError(f"heroes must be from 0 to {self.match_ups.max()}")
        self.heroes[games] = heroes
        self.state.view(np.uint8).reshape(len(self.state), -1)[games] = 0
        self.state["random"][games] = seeds
        self.state["sides"]["delay"][games] = self.delays[games]
        earned = (self.action_caps[games] - BURST).clip(min=0)
        self.state["sides"]["refill"][games] = earned / DECISIONS_PER_MINUTE
        self.state["sides"]["hero"]["kit"][games] = 2 * self.heroes[games]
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
        before = self._scores.copy() if self._reward_function else self._scores
        _play(self.state, self.rules, playing, actions, self._named)
        pay(self.state, self.rules, playing, self._weights, self.rewards, self.finished,
            self.outcomes)  # fmt: skip
        self.refresh(playing)
        if self._reward_function:
            gains = (self._scores - before).view(SCORE)[..., 0]
            step = Step(gains, self.rewards.copy(), self._named, self.outcomes)
            self.rewards[playing] = custom_rewards(self._reward_function, step)[playing]

    def figures(self, game: int) -> dict[str, float]:
        """Each reward term's unweighted score, as the mean of both sides."""
        means = self._scores[game].mean(axis=0).tolist()
        return {f"reward/{term}": mean for term, mean in zip(TERMS, means, strict=True)}

    def scripted(self, name: str, seeds: np.ndarray) -> Player:
        if not (seat := scripted_seat(name)):
            raise UserError(f"no player {name!r}")
        return seat(self.rules, self.heroes.ravel(), seeds)

    def known_to(self, spec: GameSpec) -> np.ndarray:
        if spec.setup not in self._known:
            names = {hero.name for hero in Setup.from_json(spec.setup, "a teacher").roster}
            self._known[spec.setup] = np.array([hero.name in names for hero in self.setup.roster])
        return self._known[spec.setup][self.heroes]

    def render(self, game: int = 0) -> np.ndarray:
        """One game, with nothing hidden: uint8 [height, width, 3]."""
        return np.array(self._painter.paint(scenes_of(self.state[game, None], self.rules)[0]))

    @cached_property
    def _painter(self) -> Painter:
        return Painter(stage_of(self.setup))

    def refresh(self, games: np.ndarray) -> None:
        """Write these games' frames from `state`. Needed only after editing `state` by hand."""
        self._bytes[games] = 0
        _show(self.state, self.rules, games, self._named, self._ranks)


def training_games(config: Config, setup: Setup | None = None) -> MobaGames:
    """One AI server's games."""
    function = config.reward.function
    return MobaGames(
        config.actor.games,
        setup or load_setup(config.game.hero, config.game.enemy_hero, config.game.map),
        reward=config.reward,
        reward_function=load_callable(function, "reward.function") if function else None,
        delays=config.game.reaction_delay,
        action_caps=config.game.actions_per_minute,
        random_starts=config.game.random_starts,
    )


def games_of(spec: GameSpec, config: Config) -> MobaGames:
    """Likewise, with the heroes and the map that `spec` carries, so that no file is read."""
    return training_games(config, Setup.from_json(spec.setup, "the run's game"))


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
            take_action(state[g].sides[s], actions[g, s], frames[g, s].masks, frames[g, s].can_act)
        play_decision(state[g], rules[0])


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

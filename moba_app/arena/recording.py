"""From a seed and actions to scenes: both to make a replay and to verify one."""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from game_env.moba.game import MobaGames
from game_env.moba.setup import Setup
from game_env.moba.state import RULES_VERSION, TICKS_PER_DECISION
from game_env.moba.view.cards import card_of
from game_env.moba.view.scene import SCENE, scenes_of, stage_of
from moba_app.arena.entrants import Entrant
from moba_app.arena.minds import MIND, MindReader
from moba_app.arena.replay import About, Replay, Winner
from moba_core.errors import RunError, UserError
from moba_core.files import check_writable, create_new
from moba_core.rollout import opaque

SCENES_AT_ONCE = 100_000  # about 100 MB
_WINNERS: dict[int, Winner] = {1: "blue", 0: None, -1: "red"}  # by blue's outcome


class Recorder:
    """Saves replays as `NNNN.replay`, after those that the folder already holds."""

    def __init__(self, folder: Path) -> None:
        check_writable(folder)
        self._folder = folder
        self._paths = (folder / f"{number:04d}.replay" for number in itertools.count(1))

    def save(
        self,
        games: MobaGames,
        seeds: np.ndarray,
        actions: np.ndarray,
        pair: Sequence[Entrant],
        seats: np.ndarray,
        own_seeds: np.ndarray,
        on_saved: Callable[[int], object],
    ) -> None:
        """Of finished games, with `actions` [game, decision, side, head].

        `seats` [game, side] says which of the pair sat there, and `own_seeds` [player, game] what
        it was seated with.
        """
        lengths = -(-games.state["tick"] // TICKS_PER_DECISION)
        at_once = max(SCENES_AT_ONCE // actions.shape[1], 1)
        for group in map(list, itertools.batched(range(len(seeds)), at_once, strict=False)):
            abouts = [describe(games, g, seeds[g], [pair[s].name for s in seats[g]]) for g in group]
            readers = [
                MindReader(
                    entrant.model, np.arange(len(group)), seats[group, n], own_seeds[n, group]
                )
                for n, entrant in enumerate(pair)
                if entrant.model
            ]
            moves = actions[group, : lengths[group].max()]
            scenes, minds, _ = _simulate(games.setup, abouts, moves, readers)
            for row, end in enumerate(lengths[group]):
                parts = moves[row, :end], scenes[row, : end + 1], minds[row, :end]
                Replay(abouts[row], *parts).save(self.claim())
                on_saved(1)

    def claim(self) -> Path:
        """A name that is now this caller's alone."""
        self._folder.mkdir(parents=True, exist_ok=True)
        return next(path for path in self._paths if create_new(path))


def describe(games: MobaGames, game: int, seed: int, players: Sequence[str]) -> About:
    """Of one game, as it stands."""
    blue, red = (games.setup.roster[number] for number in games.heroes[game])
    return About(
        rules_version=RULES_VERSION,
        players=(players[0], players[1]),
        heroes=(blue.name, red.name),
        winner=_WINNERS[games.outcomes[game, 0]],
        finished=bool(games.finished[game]),
        stage=stage_of(games.setup),
        cards=(card_of(blue), card_of(red)),
        seed=int(seed),
        setup=games.spec.setup,
        hero_numbers=games.heroes[game].tolist(),
        delays=games.delays[game].tolist(),
        action_caps=games.action_caps[game].tolist(),
    )


def verify(replay: Replay) -> None:
    """Play the replay's actions from its seed, and raise RunError unless the same game results."""
    about = replay.about
    if about.rules_version != RULES_VERSION:
        raise UserError(
            f"played by rules version {about.rules_version}, and this release has version "
            f"{RULES_VERSION}: it can be drawn, but not simulated again"
        )
    setup = Setup.from_json(about.setup, "the replay")
    scenes, _, games = _simulate(setup, [about], replay.actions[None])
    if len(differing := np.flatnonzero(opaque(scenes[0]) != opaque(replay.scenes))):
        raise RunError(f"the replay differs from its simulation at decision {differing[0]}")
    if (games.finished[0], _WINNERS[games.outcomes[0, 0]]) != (about.finished, about.winner):
        raise RunError("the replay's ending differs from its simulation's")


def _simulate(
    setup: Setup, abouts: list[About], actions: np.ndarray, readers: Sequence[MindReader] = ()
) -> tuple[np.ndarray, np.ndarray, MobaGames]:
    """SCENE [game, decision + 1], MIND [game, decision, side], and the games as they ended."""
    count, decisions = actions.shape[:2]
    delays, caps = zip(*((about.delays, about.action_caps) for about in abouts), strict=True)
    games = MobaGames(count, setup, delays=delays, action_caps=caps)
    seeds = np.array([about.seed for about in abouts], np.uint64)
    games.reset(np.arange(count), seeds, np.array([about.hero_numbers for about in abouts]))
    scenes = np.zeros((count, decisions + 1), SCENE)
    minds = np.zeros((count, decisions, 2), MIND)
    for decision in range(decisions + 1):
        if decision:
            for reader in readers:
                minds[:, decision - 1][reader.seats] = reader.read(games)
            games.step(actions[:, decision - 1])
        opaque(scenes)[:, decision] = opaque(scenes_of(games.state, games.rules))
    return scenes, minds, games

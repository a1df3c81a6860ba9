"""From a seed and actions to scenes: both to make a replay and to verify one."""

import itertools
from collections.abc import Callable
from pathlib import Path

import numpy as np

from game_env.moba.game import MobaGames
from game_env.moba.setup import Setup
from game_env.moba.state import RULES_VERSION, TICKS_PER_DECISION
from game_env.moba.view.scene import SCENE, scenes_of, stage_of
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
        folder.mkdir(parents=True, exist_ok=True)
        self._paths = (folder / f"{number:04d}.replay" for number in itertools.count(1))

    def save(
        self,
        games: MobaGames,
        seeds: np.ndarray,
        actions: np.ndarray,
        players: np.ndarray,
        on_saved: Callable[[int], object],
    ) -> None:
        """Of finished games, with `actions` [game, decision, side, head]."""
        setup, lengths = games.setup, -(-games.state["tick"] // TICKS_PER_DECISION)
        names = np.array([hero.name for hero in setup.roster])
        abouts = [
            About(
                rules_version=RULES_VERSION,
                players=players[g].tolist(),
                heroes=names[games.heroes[g]].tolist(),
                winner=_WINNERS[games.outcomes[g, 0]],
                stage=stage_of(setup),
                seed=int(seeds[g]),
                setup=games.spec.setup,
                hero_numbers=games.heroes[g].tolist(),
                delays=games.delays[g].tolist(),
            )
            for g in range(len(seeds))
        ]
        at_once = max(SCENES_AT_ONCE // actions.shape[1], 1)
        for group in map(list, itertools.batched(range(len(seeds)), at_once, strict=False)):
            moves = actions[group, : lengths[group].max()]
            scenes, _ = _simulate(setup, [abouts[g] for g in group], moves)
            for row, g in enumerate(group):
                replay = Replay(abouts[g], actions[g, : lengths[g]], scenes[row, : lengths[g] + 1])
                replay.save(self._claim())
                on_saved(1)

    def _claim(self) -> Path:
        return next(path for path in self._paths if create_new(path))


def verify(replay: Replay) -> None:
    """Play the replay's actions from its seed, and raise RunError unless the same game results."""
    about = replay.about
    if about.rules_version != RULES_VERSION:
        raise UserError(
            f"played by rules version {about.rules_version}, and this release has version "
            f"{RULES_VERSION}: it can be drawn, but not simulated again"
        )
    setup = Setup.from_json(about.setup, "the replay")
    scenes, games = _simulate(setup, [about], replay.actions[None])
    if len(differing := np.flatnonzero(opaque(scenes[0]) != opaque(replay.scenes))):
        raise RunError(f"the replay differs from its simulation at decision {differing[0]}")
    if not games.finished[0] or _WINNERS[games.outcomes[0, 0]] != about.winner:
        raise RunError("the replay's ending differs from its simulation's")


def _simulate(
    setup: Setup, abouts: list[About], actions: np.ndarray
) -> tuple[np.ndarray, MobaGames]:
    """SCENE [game, decision + 1], and the games as they ended."""
    count, decisions = actions.shape[:2]
    games = MobaGames(count, setup, delays=[about.delays for about in abouts])
    seeds = np.array([about.seed for about in abouts], np.uint64)
    games.reset(np.arange(count), seeds, np.array([about.hero_numbers for about in abouts]))
    scenes = np.zeros((count, decisions + 1), SCENE)
    for decision in range(decisions + 1):
        if decision:
            games.step(actions[:, decision - 1])
        opaque(scenes)[:, decision] = opaque(scenes_of(games.state, games.rules))
    return scenes, games

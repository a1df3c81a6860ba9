"""One live game, a decision at a time, and its replay."""

from pathlib import Path
from typing import Any

import numpy as np

from game_env.moba.controls.commands import Place
from game_env.moba.controls.person import Person
from game_env.moba.game import MobaGames
from game_env.moba.setup import Setup
from game_env.moba.state import SKILL_1, SKILL_2, SKILL_3
from game_env.moba.view.scene import scenes_of
from moba_app.arena.entrants import Entrant
from moba_app.arena.minds import MIND, MindReader
from moba_app.arena.recording import Recorder, describe
from moba_app.arena.replay import About, Replay
from moba_app.web.pictures import Picture, View, pictures_of

PERSON = "person"
_ONLY = np.arange(1)


class Table:
    """With `blue` left out, a person plays it, and sees the game only as blue does."""

    def __init__(self, blue: Entrant | None, red: Entrant, setup: Setup, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self._seed, self._names = seed, (blue.name if blue else PERSON, red.name)
        delays = blue.delay if blue else 0, red.delay
        caps = blue.actions_per_minute if blue else 0, red.actions_per_minute
        self.games = games = MobaGames(1, setup, delays=delays, action_caps=caps)
        games.reset(_ONLY, np.array([seed]))
        self.person = None if blue else Person(games)
        seated = {side: entrant for side, entrant in enumerate((blue, red)) if entrant}
        seeds = {side: rng.integers(2**63, size=1) for side in seated}
        self._players = {
            side: entrant.seat(games.rules, games.heroes[:, side], seeds[side])
            for side, entrant in seated.items()
        }
        self._readers = {
            side: MindReader(entrant.model, _ONLY, np.array([side]), seeds[side])
            for side, entrant in seated.items()
            if entrant.model
        }
        self._stage = self.about().stage
        self._scenes = [scenes_of(games.state, games.rules)]
        self._actions: list[np.ndarray] = []
        self._minds: list[np.ndarray] = []
        self._saved = 0
        self.path: Path | None = None
        """Of its replay, once that has been saved."""

    @property
    def finished(self) -> bool:
        return bool(self.games.finished[0])

    def about(self) -> About:
        return describe(self.games, 0, self._seed, self._names)

    def step(self) -> None:
        games = self.games
        actions, minds = np.zeros((1, 2, len(games.spec.heads)), np.int8), np.zeros((1, 2), MIND)
        if self.person:
            actions[0, 0] = self.person.act()
        for side, player in self._players.items():
            actions[:, side] = player.act(games.frames[:, side], _ONLY)
        for side, reader in self._readers.items():
            minds[:, side] = reader.read(games)
        games.step(actions)
        self._actions.append(actions)
        self._minds.append(minds)
        self._scenes.append(scenes_of(games.state, games.rules))

    def picture(self, view: View) -> Picture:
        """Of the present. Nothing is hidden once the game is over."""
        if self.person:
            view = "all" if self.finished else "blue"
        minds = self._minds[-1] if self._minds and not self.person else None
        return pictures_of(self._scenes[-1], minds, self._stage, view)[0]

    def aims(self, cursor: Place | None) -> list[dict[str, Any] | None]:
        """Where each of the person's three skills would go."""
        aims = [self.person and self.person.aim(b, cursor) for b in (SKILL_1, SKILL_2, SKILL_3)]
        return [{"end": aim.end, "landing": aim.landing} if aim else None for aim in aims]

    def save(self, recorder: Recorder) -> None:
        """Write the game so far, over its own earlier replay."""
        if len(self._actions) > self._saved:
            self.path = self.path or recorder.claim()
            parts = map(np.concatenate, (self._actions, self._scenes, self._minds))
            Replay(self.about(), *parts).save(self.path)
            self._saved = len(self._actions)

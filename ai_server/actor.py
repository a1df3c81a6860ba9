"""Self-play: the AI server's work, without its sockets."""

from collections import deque
from collections.abc import Callable
from statistics import fmean

import numpy as np

from ai_server.agent import ModelPlayer
from ai_server.inference import Model
from ai_server.opponents import LATEST, Opponents
from ai_server.recorder import Recorder
from ai_server.teachers import Teachers
from game_env.batched import Games
from game_env.players import Player
from moba_core.config import Config
from moba_core.rollout import Ending, Layout, Version, rows_of
from moba_core.transport.messages_pb2 import Catalog, Opponent

SHORT_GAME_STEPS = 200
RECENT_GAMES = 128


class Actor:
    """Plays `games` for the AI server numbered `index`. `fetch` gets a model file by its hash.

    Against an opponent, the latest model plays a random seat and only that seat is recorded.
    """

    def __init__(
        self, games: Games, config: Config, index: int, fetch: Callable[[bytes], bytes | None]
    ) -> None:
        self._games, self._config, self._fetch = games, config.actor, fetch
        self.layout = Layout.of(games.spec, config)
        self._rng = np.random.default_rng([config.run.seed, index])
        count, self._seats = games.frames.shape
        agents = count * self._seats
        met = count * config.actor.past_opponents / config.actor.opponents_at_once
        self.opponents = Opponents(count, max(round(2 * met), 1), self._seat, self._rng)
        self._teachers: Teachers | None = None
        self._recorder = Recorder(self.layout, agents, config.actor)
        self._frames = games.frames.reshape(agents)
        self._state = np.zeros((agents, 2 * config.network.lstm_width), np.float32)
        self._actions = np.zeros((agents, len(games.spec.heads)), np.int16)
        self._log_probs = np.zeros(self._actions.shape, np.float32)
        self._steps = np.zeros(count, np.int64)
        self._player = np.full((count, self._seats), LATEST)
        self._starting = np.arange(count)
        self._teams: list[tuple[int, np.ndarray]] = []  # each player in play, and its agents
        self._catalog = Catalog()
        self._latest: Model
        self._recent: deque[dict[str, float]] = deque(maxlen=RECENT_GAMES)

    def adopt(self, catalog: Catalog) -> bool:
        """Play with the catalog's latest model from now on. False if it could not be had."""
        if catalog.latest != self._catalog.latest:
            if (model := self._load(catalog.latest)) is None:
                return False
            self._latest = model
        if catalog.teachers and not self._teachers:
            models = [model for digest in catalog.teachers if (model := self._load(digest))]
            if len(models) < len(catalog.teachers):
                return False
            self._teachers = Teachers(models, self._games, self._config.temperature, self._rng)
        self._catalog = catalog
        return True

    def play(self) -> np.ndarray:
        """Play until a message's worth of rollouts is ready, and return it."""
        wanted = self.layout.sequences_for(self._config.message_samples)
        while self._recorder.waiting < wanted:
            self._step()
        return self._recorder.take(wanted)

    def recent_games(self) -> dict[str, float]:
        """Means over the games that have ended lately: their decisions, and the game's figures."""
        recent = self._recent
        return {name: fmean(game[name] for game in recent) for name in (recent or [{}])[0]}

    def _load(self, digest: bytes) -> Model | None:
        onnx = self._fetch(digest)
        return Model(onnx) if onnx else None

    def _seat(self, opponent: Opponent) -> Player | None:
        seeds = self._rng.integers(2**63, size=len(self._frames))
        if opponent.script:
            return self._games.scripted(opponent.script, seeds)
        model = self._load(opponent.hash)
        return ModelPlayer(model, seeds, opponent.temperature) if model else None

    def _start(self, games: np.ndarray) -> None:
        self._games.reset(games, self._rng.integers(2**63, size=len(games)))
        self._steps[games] = 0
        agents = (games[:, None] * self._seats + np.arange(self._seats)).ravel()
        self._state[agents] = 0
        self.opponents.assign(games, self._catalog.opponents if self._seats > 1 else ())
        self._player[games] = self.opponents.of_game[games, None]
        self._player[games, self._rng.integers(self._seats, size=len(games))] = LATEST
        players = self._player.ravel()
        self._teams = [(tag, np.flatnonzero(players == tag)) for tag in np.unique(players).tolist()]
        for tag, player in self.opponents.players.items():
            if len(new := agents[players[agents] == tag]):
                player.reset(new, self._rng.integers(2**63, size=len(new)))
        if self._teachers:
            self._teachers.start(agents, players == LATEST)

    def _step(self) -> None:
        games, temperature = self._games, self._config.temperature
        if len(self._starting):
            self._start(self._starting)
        self._recorder.observe(self._frames, self._state)
        for tag, agents in self._teams:
            frames = rows_of(self._frames, agents)
            if tag == LATEST:
                made = self._latest.decide(frames, self._state[agents], temperature, self._rng)
                self._actions[agents], self._log_probs[agents], self._state[agents] = made[:3]
            else:
                self._actions[agents] = self.opponents.players[tag].act(frames, agents)
        advice = self._teachers.advise(self._frames) if self._teachers else {}

        games.step(self._actions.reshape(*self._player.shape, -1))
        self._steps += 1
        endings = np.where(self._are_cut(), Ending.TRUNCATED, Ending.CONTINUES)
        endings[games.finished] = Ending.TERMINATED
        self._recorder.record(
            Version(self._catalog.restart, self._catalog.update),
            temperature,
            self._frames,
            endings.repeat(self._seats),
            self.opponents.of_game.repeat(self._seats),
            games.outcomes.ravel(),
            self._player.ravel() == LATEST,
            actions=self._actions,
            log_probs=self._log_probs,
            rewards=games.rewards.ravel(),
            **advice,
        )
        self._starting = np.flatnonzero(endings)
        for game in self._starting.tolist():
            self._recent.append({"decisions": int(self._steps[game]), **games.figures(game)})

    def _are_cut(self) -> np.ndarray:
        """Short early games keep agents near their random starts, and the games out of step."""
        cut = self._steps == self._config.step_limit
        until, samples = self._config.short_games_samples, self._catalog.samples
        if samples < until:
            cut |= self._rng.random(len(cut)) < (1 - samples / until) / SHORT_GAME_STEPS
        return cut

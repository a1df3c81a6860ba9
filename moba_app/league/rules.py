"""Whose turn it is, against whom, and who is frozen or reset afterwards."""

from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from moba_app.league.record import SEED, Frozen, Member, Record
from moba_core.config import Config, Layer, layered
from moba_core.files import write_atomically
from moba_core.payoffs import Payoffs, tag_of
from moba_core.players import player_file, sources
from moba_core.run_folder import RunFolder

MAIN_OPPONENTS = 0.65  # the rest of a main agent's games are self-play
EXPLOITED = 0.7
MIN_GAMES = 20  # against each target, before a win rate counts
LEAGUE_EXPLOITER_RESETS = 0.25
EXPLOITERS_END = 0.8  # of the main agents' training, which leaves them time to answer


@dataclass(frozen=True)
class Turn:
    member: str
    run: RunFolder
    config: Config
    targets: list[str]
    """The players that it must beat to be frozen early."""


class Rules:
    def __init__(self, folder: Path, config: Config, record: Record) -> None:
        self._folder, self._config, self._record = folder, config, record
        self._roles, league = config.league.members, config.league
        self._mains = [name for name, role in self._roles.items() if role == "main"]
        exploiters = len(self._roles) - len(self._mains)
        for_mains = config.run.samples * (league.main_share if exploiters else 1)
        self._budgets = {
            name: for_mains / len(self._mains)
            if role == "main"
            else (config.run.samples - for_mains) / exploiters
            for name, role in self._roles.items()
        }
        for name in self._roles:
            record.members.setdefault(name, Member())
        if config.run.init and not record.players:
            self._freeze(SEED, SEED, sources(config.run.init)[0].read())

    def next_turn(self, busy: Container[str]) -> Turn | None:
        """Of an exploiter that has fallen behind, or else of the least trained main agent."""
        waiting = [name for name in self._roles if name not in busy and self._progress(name) < 1]
        pace = min(map(self._progress, self._mains)) / EXPLOITERS_END
        due = [
            name
            for name in waiting
            if name not in self._mains and self._record.players and self._progress(name) <= pace
        ]
        due = due or [name for name in waiting if name in self._mains]
        return self._turn(min(due, key=self._progress)) if due else None

    def end_turn(self, turn: Turn, samples: int) -> None:
        """The run has reached `samples`. A player may be frozen from it."""
        member, role = self._record.members[turn.member], self._roles[turn.member]
        member.samples += samples - member.life_samples
        member.life_samples = samples
        payoffs = Payoffs.load(turn.run.payoffs)
        tags = {name: tag_of(self._file(name).read_bytes()) for name in self._record.players}
        member.scores = {name: payoffs.score(x) for name, x in tags.items() if payoffs.games(x)}
        has_won = all(
            payoffs.games(tags[name]) >= MIN_GAMES and member.scores[name] >= EXPLOITED
            for name in turn.targets
        )
        if role != "main" and not has_won and samples < turn.config.run.samples:
            return
        name = f"{turn.member}.{len(self._frozen_from(turn.member)) + 1}"
        self._freeze(name, turn.member, turn.run.newest_model().read_bytes())
        if role != "main":
            luck = np.random.default_rng(turn.config.run.seed).random()
            resets = role == "main-exploiter" or luck < LEAGUE_EXPLOITER_RESETS
            member.life, member.life_samples = member.life + 1, 0
            member.born_from = "" if resets else name

    def _turn(self, name: str) -> Turn:
        config, member, role = self._config, self._record.members[name], self._roles[name]
        players, turn = list(self._record.players), config.turn_samples
        left = int(np.ceil(self._budgets[name])) - (member.samples - member.life_samples)
        entropy = [config.run.seed, int.from_bytes(name.encode()), member.life]
        changes: Layer = {
            "run": {
                "seed": int(np.random.default_rng(entropy).integers(2**63)),
                "samples": left,
                "pause_at": member.life_samples + turn,
                "minutes": 0,
                "eval_games": 0,
            },
            "reward": config.league.rewards.get(name, {}),
        }
        if role == "main":
            targets, actor = [], {"matchmaking": "main", "past_opponents": MAIN_OPPONENTS}
        else:
            # Without a given seed, the first frozen player is one: a novice could beat nobody.
            changes["run"]["init"] = str(self._file(member.born_from or players[0]))
            changes["run"]["samples"] = min(left, config.league.exploiter_turns * turn)
            targets, actor = players, {"matchmaking": "pfsp", "past_opponents": 1}
        if role == "main-exploiter":
            place = list(self._roles).index(name) + member.life
            lines = [line for main in self._mains if (line := self._frozen_from(main))]
            players = lines[place % len(lines)] if lines else [SEED]
            targets, actor["matchmaking"] = players[-1:], "climb"
        changes["actor"] = actor | {
            "opponents": [str(self._file(player)) for player in players],
            "opponents_at_once": config.league.opponents_at_once,
        }
        if role != "main" or config.run.init:  # cut games have no winner
            changes["actor"]["short_games_samples"] = 0
        run = RunFolder(self._folder / "members" / f"{name}-life-{member.life}")
        return Turn(name, run, layered([config.model_dump(), changes], name), targets)

    def _progress(self, name: str) -> float:
        return self._record.members[name].samples / self._budgets[name]

    def _frozen_from(self, member: str) -> list[str]:
        return [name for name, player in self._record.players.items() if player.member == member]

    def _freeze(self, name: str, member: str, model: bytes) -> None:
        write_atomically(self._file(name), model)
        self._record.players[name] = Frozen(member=member, samples=self._record.samples)

    def _file(self, player: str) -> Path:
        return player_file(self._folder, player)

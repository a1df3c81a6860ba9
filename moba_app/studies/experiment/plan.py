"""What a study's folder holds, and the work that is left."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from moba_app.arena.elo import fit_elo
from moba_app.arena.ladder import ANCHOR, ANCHOR_ELO
from moba_app.studies.experiment import trials
from moba_app.studies.experiment.fingerprint import Fingerprints, key_of
from moba_app.studies.experiment.strength import Strength, strength_of
from moba_app.studies.experiment.study import Place, Study
from moba_app.studies.experiment.tuning import choose_values
from moba_core.config import Config
from moba_core.errors import UserError


@dataclass(frozen=True)
class Job:
    path: Path
    """Of its result. The name is a hash of all that the result depends on."""
    work: Callable[[], Any]

    @property
    def done(self) -> bool:
        return self.path.exists()

    def result(self) -> Any:
        try:
            return json.loads(self.path.read_bytes())
        except ValueError:
            raise UserError(f"{self.path} is damaged; delete it, and it is run again") from None


@dataclass(frozen=True)
class Cell(Job):
    condition: str
    config: Config

    @property
    def final_model(self) -> Path:
        return self.path.with_suffix("") / trials.FINAL_MODEL


class Plan:
    """It keeps no progress of its own, so any number of processes may share a folder."""

    def __init__(self, study: Study, folder: Path) -> None:
        self.study, self.design, self.folder = study, study.design, folder
        self.fingerprints = Fingerprints(self.design.files)
        self._players = [self.fingerprints.player(name) for name in self.design.panel.players]
        self._cells: dict[tuple[Place, int, int], Cell] = {}
        self._choices: dict[Place, int] = {}
        self._ratings: dict[str, np.ndarray] = {}
        for group in study.groups.values():  # so that every file is read now
            for config in group.configs:
                self.fingerprints.config(config)

    def panel(self, condition: str) -> Job:
        game, panel = self.study.conditions[condition].game, self.design.panel
        facts = self.fingerprints.game(game), self._players, panel.rating_games
        work = partial(trials.play_panel, panel.players, game, panel.rating_games)
        return Job(self._path("panels", facts), work)

    def ratings(self, condition: str) -> np.ndarray:
        """The panel's, with `bot:normal`, or else its first player, at 1000."""
        if condition not in self._ratings:
            players = self.design.panel.players
            anchor = players.index(ANCHOR) if ANCHOR in players else 0
            points = np.array(self.panel(condition).result())
            self._ratings[condition] = fit_elo(points, anchor)[0] + ANCHOR_ELO
        return self._ratings[condition]

    def strength(self, cell: Cell) -> Strength:
        return strength_of(cell.result(), self.ratings(cell.condition))

    def search(self, place: Place) -> list[list[Cell]]:
        """The cells that tune this group, [value][seed]. None do if it takes another's value."""
        group, tuning = self.study.groups[place], self.design.tuning
        if not tuning or group.tuned_as != place:
            return []
        values = range(len(tuning.values))
        return [[self._cell(place, value, seed) for seed in tuning.seeds] for value in values]

    def choice(self, place: Place) -> int | None:
        """The index of the group's config, or None until its condition's searches have ended."""
        if not (tuned := self.study.groups[place].tuned_as):
            return 0
        if tuned not in self._choices:
            peers = [x for x in self.study.groups if x.condition == tuned.condition]
            searches = {peer: rows for peer in peers if (rows := self.search(peer))}
            cells = [cell for rows in searches.values() for row in rows for cell in row]
            if not all(job.done for job in (self.panel(tuned.condition), *cells)):
                return None
            scores = np.array([getattr(self.strength(x), self.design.primary) for x in cells])
            shaped = scores.reshape(len(searches), len(searches[tuned]), -1)
            self._choices |= dict(zip(searches, choose_values(shaped), strict=True))
        return self._choices[tuned]

    def cell(self, place: Place, seed: int) -> Cell | None:
        """A reported cell, once its settings are known."""
        choice = self.choice(place)
        return None if choice is None else self._cell(place, choice, seed)

    def duel(self, a: Cell, b: Cell) -> Job:
        game, games = self.study.conditions[a.condition].game, self.design.duel_games
        work = partial(trials.duel, a.final_model, b.final_model, game, games, a.config.run.seed)
        return Job(self._path("duels", (a.path.stem, b.path.stem, games)), work)

    def ready(self) -> list[Job]:
        """What can be done now, in order. The study is complete when there is nothing."""
        return list({job.path: job for job in self._undone()}.values())

    def cells(self) -> list[tuple[str, Cell | None]]:
        """Every cell's condition, and the cell itself unless it waits for a search."""
        known: dict[object, tuple[str, Cell | None]] = {}
        for place, group in self.study.groups.items():
            searched = [cell for row in self.search(place) for cell in row]
            for cell in [*searched, *(self.cell(place, seed) for seed in group.seeds)]:
                known[cell.path if cell else object()] = place.condition, cell
        return list(known.values())

    def _undone(self) -> Iterator[Job]:
        groups = self.study.groups
        panels = [self.panel(condition) for condition in self.study.conditions]
        searches = [cell for place in groups for row in self.search(place) for cell in row]
        yield from (job for job in (*panels, *searches) if not job.done)
        for seed in self.design.seeds:  # in turn, so that an unfinished study has whole pairs
            for place, group in groups.items():
                if seed not in group.seeds or not (cell := self.cell(place, seed)):
                    continue
                if not cell.done:
                    yield cell
                elif group.against and seed in groups[group.against].seeds:
                    yield from self._undone_duel(cell, self.cell(group.against, seed))

    def _undone_duel(self, a: Cell, b: Cell | None) -> Iterator[Job]:
        if b and b.done and not (duel := self.duel(a, b)).done:
            deleted: list[Job] = [cell for cell in (a, b) if not cell.final_model.exists()]
            yield from deleted or [duel]

    def _cell(self, place: Place, choice: int, seed: int) -> Cell:
        if (place, choice, seed) not in self._cells:
            config = self.study.groups[place].configs[choice].changed(f"run.seed={seed}")
            game, panel = self.study.conditions[place.condition].game, self.design.panel
            scoring = self.fingerprints.game(game), self._players, panel.points, panel.games
            path = self._path("cells", (self.fingerprints.config(config), scoring))
            arguments = path.with_suffix(""), game, panel.players, panel.points, panel.games
            work = partial(trials.train_cell, config, *arguments)
            self._cells[place, choice, seed] = Cell(path, work, place.condition, config)
        return self._cells[place, choice, seed]

    def _path(self, kind: str, facts: object) -> Path:
        return self.folder / kind / f"{key_of(self.fingerprints.base, facts)}.json"

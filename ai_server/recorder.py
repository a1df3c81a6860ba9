"""Cutting many agents' steps into rollouts."""

from collections import deque

import numpy as np

from moba_core.rollout import Ending, Layout, Version, opaque, ranges, rollout_ends
from moba_core.settings import ActorConfig


class Recorder:
    """Each agent fills its own sequences. A step is one `observe` and then one `record`."""

    def __init__(self, layout: Layout, agents: int, config: ActorConfig) -> None:
        self._layout = layout
        self._rollout_steps = rollout_steps = config.rollout_steps
        # First rollouts end a message's worth at a time. If all ended together, the AI server and
        # the learner would each wait for the other's whole turn.
        groups = max(agents * rollout_steps // config.message_samples, 1)
        self._steps_left = rollout_steps - np.arange(agents) % groups * rollout_steps // groups
        depth = rollout_steps // layout.steps
        self._buffer = np.zeros(agents * depth, layout.dtype)
        self._frames = [opaque(self._buffer[name]) for name in layout.frame_fields]
        self._first = np.arange(agents) * depth
        self._sequence = self._first.copy()
        self._step = np.zeros(agents, np.intp)
        self._done: deque[np.ndarray] = deque()
        self.waiting = 0
        """Sequences in finished rollouts that have not been taken."""

    def observe(self, frames: np.ndarray, state: np.ndarray) -> None:
        """Note frames [agent] and, at a sequence's start, the LSTM state.

        That state is rounded in place to what is stored, so that the learner starts from the very
        numbers that the actor used.
        """
        self._show(frames, slice(None))
        starting = np.flatnonzero(self._step == 0)
        rounded = state[starting].astype(np.float16)
        self._buffer["state"][self._sequence[starting]] = state[starting] = rounded

    def record(
        self,
        version: Version,
        temperature: float,
        next_frames: np.ndarray,
        endings: np.ndarray,
        opponents: np.ndarray,
        outcomes: np.ndarray,
        wanted: np.ndarray,
        **values: np.ndarray,
    ) -> None:
        """Note what each agent did and got: `values` has the layout's other per-step fields.

        `endings` is CONTINUES while an agent's game goes on. Rollouts of agents that are not
        `wanted` are thrown away.
        """
        buffer = self._buffer
        for name, value in {**values, "updates": version.update}.items():
            buffer[name][self._sequence, self._step] = value
        self._step += 1
        self._steps_left -= 1

        cut = (endings == Ending.CONTINUES) & (self._steps_left == 0)
        endings = np.where(cut, Ending.CUT, endings)
        agents = np.flatnonzero((self._step == self._layout.steps) | (endings != Ending.CONTINUES))
        if not len(agents):
            return
        sequences, ending = self._sequence[agents], endings[agents]
        counts = sequences - self._first[agents] + 1
        self._show(next_frames, agents)
        buffer["length"][sequences], buffer["ending"][sequences] = self._step[agents], ending
        buffer["temperature"][sequences] = temperature
        buffer["restart"][sequences] = version.restart
        buffer["opponent"][sequences] = opponents[agents]
        buffer["outcome"][sequences] = outcomes[agents]
        self._step[agents] = 0

        over = ending != Ending.CONTINUES
        self._sequence[agents] = np.where(over, self._first[agents], sequences + 1)
        self._steps_left[agents[over]] = self._rollout_steps
        kept = over & wanted[agents]
        self._done.append(opaque(buffer).take(ranges(self._first[agents[kept]], counts[kept])))
        self.waiting += len(self._done[-1])

    def take(self, sequences: int) -> np.ndarray:
        """The oldest whole rollouts that make up at least this many of the waiting sequences."""
        parts: list[np.ndarray] = []
        while (missing := sequences - sum(map(len, parts))) > 0:
            part = self._done.popleft()
            if len(part) > missing:
                ends = rollout_ends(part.view(self._layout.dtype))
                part, rest = np.split(part, [ends[np.searchsorted(ends, missing)]])
                self._done.appendleft(rest)
            parts.append(part)
        batch = np.concatenate(parts).view(self._layout.dtype)
        self.waiting -= len(batch)
        self._layout.clear_padding(batch)  # or it would carry older games' steps
        return batch

    def _show(self, frames: np.ndarray, agents: np.ndarray | slice) -> None:
        """Store these agents' frames at their steps and, if the layout has room, their enemies'."""
        place, (own, *others) = (self._sequence[agents], self._step[agents]), self._frames
        own[place] = opaque(frames)[agents]
        for enemy in others:  # a game's two agents are neighbours
            enemy[place] = opaque(frames)[np.arange(len(frames))[agents] ^ 1]

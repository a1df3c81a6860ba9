"""Tiny games behind the batched interface, each of which needs one part of the network."""

import numpy as np

from moba_core.spec import Feature, Field, GameSpec, Head


def features(*names):
    return tuple(Feature(name=name) for name in names)


class Toy:
    """One agent. A game lasts `steps` decisions; subclasses `show` frames and `pay` rewards."""

    steps = 1

    def __init__(self, count):
        shape = (count, self.spec.agents)
        self.frames = np.zeros(shape, self.spec.frame_dtype)
        self.rewards = np.zeros(shape, np.float32)
        self.outcomes = np.zeros(shape, np.int8)
        self.finished = np.ones(count, bool)
        self.seeds = np.zeros(count, np.int64)
        self.time = np.zeros(count, np.int64)
        self.seen, self.masks = self.frames["observation"], self.frames["masks"]
        self.frames["can_act"] = True
        for head in self.spec.heads:
            self.masks[head.name] = True

    def reset(self, games, seeds):
        self.seeds[games], self.time[games], self.finished[games] = seeds, 0, False
        self.show()

    def step(self, actions):
        self.rewards[:, 0] = self.pay(actions[:, 0])
        self.time += 1
        self.finished[:] = self.time >= self.steps
        self.show()

    def figures(self, game):
        return {}

    def digits(self, count, base):
        """Random numbers [game, count] that depend only on each game's seed."""
        return self.seeds[:, None] // base ** np.arange(count) % base


class Recall(Toy):
    """A cue shows at the first step only, and pays if it is repeated at the last."""

    steps = 6
    spec = GameSpec(
        name="recall",
        rules_version=1,
        agents=1,
        fields=(Field(name="state", features=features("cue", "ask")),),
        heads=(Head(name="button", size=2),),
    )

    def show(self):
        self.seen["state"][:, 0, 0] = (2 * (self.seeds % 2) - 1) * (self.time == 0)
        self.seen["state"][:, 0, 1] = self.time == self.steps - 1

    def pay(self, actions):
        return (self.time == self.steps - 1) & (actions[:, 0] == self.seeds % 2)


class Weakest(Toy):
    """Point at the weakest of six units. Pooling loses which row it is in; attention keeps it."""

    spec = GameSpec(
        name="weakest",
        rules_version=1,
        agents=1,
        fields=(Field(name="units", features=features("present", "health"), extent=(6,)),),
        heads=(Head(name="button", size=1), Head(name="target", size=6, points_at=("units",))),
    )

    def show(self):
        self.seen["units"][:, 0, :, 0] = 1
        self.seen["units"][:, 0, :, 1] = self.digits(6, 7) - 3

    def pay(self, actions):
        health = self.digits(6, 7)
        return health[np.arange(len(health)), actions[:, 1]] == health.min(axis=1)


class Doors(Toy):
    """Take the highest open door. Nothing but the button's target mask says which are open."""

    spec = GameSpec(
        name="doors",
        rules_version=1,
        agents=1,
        fields=(Field(name="state", features=features("nothing")),),
        heads=(Head(name="button", size=2), Head(name="door", size=6, mask_per_button=True)),
    )
    masked = True

    def open_doors(self):  # [game, button, door]
        doors = self.digits(12, 2).reshape(-1, 2, 6).astype(bool)
        doors[:, :, 0] = True
        return doors

    def show(self):
        self.masks["door"][:, 0] = self.open_doors() if self.masked else True

    def pay(self, actions):
        doors = self.open_doors()[np.arange(len(actions)), actions[:, 0]]
        return actions[:, 1] == (doors * np.arange(6)).max(axis=1)


class UnmaskedDoors(Doors):
    masked = False

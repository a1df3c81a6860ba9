"""One game that a test arranges by hand."""

import numpy as np

from game_env.moba.game import MobaGames
from game_env.moba.setup import Setup, load_hero, load_map
from game_env.moba.spec import NAMED_FRAME
from game_env.moba.state import HERO, MOVE, TARGET_HERO, WAIT

MAGE = load_hero("mage")
BLUE, RED = 0, 1
REST = (WAIT, 2, 2, 3, 3, 0)


def move(x, y):
    return (MOVE, x + 2, y + 2, 3, 3, 0)


def use(button, target=TARGET_HERO, x=0, y=0):
    return (button, 2, 2, x + 3, y + 3, target)


class Duel:
    def __init__(self, blue=(-2, 0), red=(2, 0), minions=False, hero=MAGE, enemy=None, **options):
        lane = load_map()
        if not minions:
            waves = lane.waves.model_copy(update={"minions": (), "siege_every": 100})
            lane = lane.model_copy(update={"waves": waves})
        self.games = MobaGames(1, Setup.of([hero], [enemy or hero], lane), **options)
        self.games.reset(np.arange(1), np.array([0]))
        self.sides = self.games.state[0]["sides"]
        self.heroes = self.sides["hero"]
        self.bodies = self.sides["units"][:, HERO]
        self.scores = self.sides["score"]
        self.frames = self.games.frames.view(NAMED_FRAME)[0]
        self.place(BLUE, *blue)
        self.place(RED, *red)

    def place(self, side, x, y):
        self.bodies[side]["x"], self.bodies[side]["y"] = x, y
        self.refresh()

    def refresh(self):
        self.games.refresh(np.arange(1))

    def play(self, blue=REST, red=REST, times=1):
        """Returns blue's total reward."""
        total = 0.0
        for _ in range(times):
            self.games.step(np.array([[blue, red]]))
            total += float(self.games.rewards[0, BLUE])
        return total

    def lost(self, side):
        return float(self.bodies[side]["max_health"] - self.bodies[side]["health"])

    def can(self, side, button):
        return bool(self.frames[side]["masks"]["button"][button])

"""Shallow strategies. Each keeps the hard bot's skill in all but its one bad habit."""

import numpy as np

from game_env.moba import state as s
from game_env.moba.schema import ROLES
from game_env.moba.setup import load_setup
from game_env.moba.spec import NAMED_FRAME, PER_MAP_CELL
from moba_app.arena.entrants import Entrant, find_entrant
from moba_app.arena.match import play_match
from moba_core.rollout import opaque

SKILLS = [s.SKILL_1, s.SKILL_2, s.SKILL_3]


class Gimmick:
    def __init__(self, bot):
        self.bot = bot

    def act(self, frames, games):
        actions = self.bot.act(frames, games)
        self.spoil(actions, frames.view(NAMED_FRAME))
        return actions


class Push(Gimmick):
    """Never steps back or goes home: it walks down the lane and hits what is in reach."""

    def spoil(self, actions, frames):
        targets = frames["masks"]["target"][:, s.ATTACK]
        idle = np.isin(actions[:, 0], [s.WAIT, s.MOVE, s.RECALL])
        to_lane = -np.sign(frames["hero"]["y"][:, 0] // (2 * PER_MAP_CELL) + 0.5).astype(int)
        strayed = np.abs(frames["hero"]["y"][:, 0]) > 1.5 * PER_MAP_CELL
        actions[idle, :2] = s.MOVE, 2 * s.MOVE_STEPS
        actions[idle, 2] = s.MOVE_STEPS + (2 * to_lane * strayed)[idle]
        order = np.r_[s.TARGET_STRUCTURES : s.TARGETS, s.TARGET_MINIONS : s.TARGET_STRUCTURES, 1]
        hitting = idle & targets.any(axis=1)
        actions[hitting, 0] = s.ATTACK
        actions[hitting, 5] = order[targets[:, order].argmax(axis=1)][hitting]


class Turtle(Gimmick):
    """Never leaves the reach of its own tower, or of its crystal once that has fallen."""

    def spoil(self, actions, frames):
        guards = frames["structures"]
        behind = -np.where(guards["present"][:, 0], guards["dx"][:, 0], guards["dx"][:, 1]) / 8
        advancing = (actions[:, 0] == s.MOVE) & (actions[:, 1] > s.MOVE_STEPS)
        actions[(behind > 5) & advancing, 1] = s.MOVE_STEPS
        actions[behind > 6.5, :3] = s.MOVE, 0, s.MOVE_STEPS


class NoSkills(Gimmick):
    def act(self, frames, games):
        frames = opaque(frames).copy().view(frames.dtype)
        frames["masks"]["button"][:, SKILLS] = frames["masks"]["target"][:, SKILLS] = False
        return self.bot.act(frames, games)


class AllAtOnce(Gimmick):
    """Whenever the enemy hero is within 7 cells, casts every skill that is ready at it."""

    def spoil(self, actions, frames):
        enemy, targets = frames["enemy_hero"][:, 0], frames["masks"]["target"]
        near = (enemy["present"] > 0) & (enemy["distance"] < 7 * 8)
        towards = np.rint(3.0 * np.array([enemy["dx"], enemy["dy"]]) / enemy["distance"].clip(1))
        for button in reversed(SKILLS):
            at_hero = near & (targets[:, button, s.TARGET_HERO] > 0)
            at_self = near & ~at_hero & (targets[:, button, s.TARGET_SELF] > 0)
            actions[at_hero | at_self, 0] = button
            actions[at_hero, 3:] = 3, 3, s.TARGET_HERO
            actions[at_self, 3:5] = 3 + towards.T[at_self].clip(-3, 3)
            actions[at_self, 5] = s.TARGET_SELF


class OnCooldown(Gimmick):
    """Casts every skill as soon as it has an enemy to cast it at, hero or minion."""

    def spoil(self, actions, frames):
        targets = frames["masks"]["target"]
        fighting = (frames["enemy_hero"]["present"] | frames["enemy_minions"]["present"][:, :1])[
            :, 0
        ]
        order = np.r_[s.TARGET_HERO : s.TARGET_STRUCTURES, s.TARGET_SELF]
        for button in reversed(SKILLS):
            ready = (fighting > 0) & targets[:, button].any(axis=1)
            actions[ready, 0], actions[ready, 3:5] = button, 3
            actions[ready, 5] = order[targets[:, button][:, order].argmax(axis=1)][ready]


GIMMICKS = {g.__name__: g for g in (Push, Turtle, NoSkills, AllAtOnce, OnCooldown)}


def win_rate(name, hero, games, seed=0):
    """In mirror games against the hard bot."""
    hard = find_entrant("bot:hard")
    gimmick = Entrant(name, lambda *seat: GIMMICKS[name](hard.seat(*seat)))
    return play_match((gimmick, hard), load_setup(hero), games, seed).win_rate


if __name__ == "__main__":
    for name in GIMMICKS:
        print(name, *(f"{win_rate(name, hero, 1000, seed=1):.1%}" for hero in ROLES))

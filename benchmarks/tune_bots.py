"""Tune the hard bot's numbers by an evolution strategy, in games between hard bots.

python benchmarks/tune_bots.py ROUNDS    rewrites game_env/moba/bots/hard.toml after each round

Both players of every game get their own noise, so one game informs two roles. Mirror games count
three times as much as each other match-up.
"""

import re
import sys

import numpy as np
from joblib import Parallel, cpu_count, delayed

from game_env.moba.bots.bot import Bot
from game_env.moba.bots.styles import HARD_FILE
from game_env.moba.game import MobaGames
from game_env.moba.schema import ROLES
from game_env.moba.setup import load_setup
from moba_core.rollout import opaque
from moba_core.toml_file import read_toml

GAMES = 700  # per core and round
STEP = 2.5
NOISE = {
    0.01: "minion_nerve",
    0.04: "shot_range retreat_health",
    0.06: "trade_lead chase_lead brawl_lead mark_nerve close_nerve melee_nerve spent_nerve",
    0.12: "lead finisher_mana pickup_health heal_health push_mana last_hit_blows",
    0.2: "dodge_mana trade_mana finisher_push_mana",
    0.4: "hold_blows farm_reach finish_blows minion_slack weave escape_gap",
    0.6: "spacing melee_spacing caution behind_wave trade_minions tower_gap",
    1.0: "lead_after waiting_x",
}
SPREADS = {name: spread for spread, names in NOISE.items() for name in names.split()}


def play(setup, numbers, seed, noise=1.0):
    """Each player's role, noise and outcome, for `numbers` [role, name]."""
    rng, games = np.random.default_rng(seed), MobaGames(GAMES, setup)
    pairs = np.vstack([games.match_ups, *[np.arange(len(ROLES)).repeat(2).reshape(-1, 2)] * 2])
    games.reset(np.arange(GAMES), rng.integers(2**63, size=GAMES), np.resize(pairs, (GAMES, 2)))
    roles = games.heroes.ravel()
    bots = Bot("hard", games.rules, roles, rng.integers(2**63, size=2 * GAMES))
    nudges = rng.normal(0, noise, (2 * GAMES, len(SPREADS)))
    for column, (name, spread) in enumerate(SPREADS.items()):
        bots.minds["style"][name] = numbers[roles, column] + spread * nudges[:, column]
    actions = np.zeros((2 * GAMES, 6), np.int16)
    while len(playing := np.flatnonzero(~games.finished.repeat(2))):
        actions[playing] = bots.act(opaque(games.frames).ravel()[playing], playing)
        games.step(actions.reshape(GAMES, 2, -1))
    return roles, nudges, games.outcomes.ravel()


def improved(numbers, roles, nudges, outcomes):
    match_up = roles * len(ROLES) + roles.reshape(-1, 2)[:, ::-1].ravel()
    surprise = outcomes - (np.bincount(match_up, outcomes) / np.bincount(match_up))[match_up]
    slopes = [
        (nudges * surprise[:, None])[roles == role].mean(axis=0) for role in range(len(ROLES))
    ]
    return numbers + STEP * np.array(slopes) * list(SPREADS.values())


def load():
    return np.array([read_toml(HARD_FILE)[name] for name in SPREADS], float).T


def save(numbers):
    text = HARD_FILE.read_text(encoding="utf-8")
    for (name, spread), row in zip(SPREADS.items(), numbers.T, strict=True):
        rounded = row.round(1 - int(np.floor(np.log10(spread)))).tolist()
        text = re.sub(rf"(?m)^{name} = \[.*?\]", f"{name} = {rounded}", text)
    HARD_FILE.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    setup, numbers, cores = load_setup("all"), load(), cpu_count()
    for turn in range(int(sys.argv[1])):
        results = Parallel(cores)(delayed(play)(setup, numbers, (turn, i)) for i in range(cores))
        numbers = improved(numbers, *map(np.concatenate, zip(*results, strict=True)))
        save(numbers)

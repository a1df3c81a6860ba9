"""Score the shipped heroes: the master in each match-up, and all of them on a ladder.

python benchmarks/trained.py
"""

from itertools import product

import numpy as np
from joblib import Parallel, delayed

from game_env.moba.schema import ROLES
from moba_app.arena.ladder import rate
from moba_app.arena.match import evaluate
from moba_core.players import TRAINED

GAMES, LADDER_GAMES, SEED = 400, 300, 1

if __name__ == "__main__":
    pairs = list(product(ROLES, repeat=2))
    scores = Parallel(-1)(
        delayed(evaluate)("trained:master", "bot:hard", GAMES, SEED + n, heroes=pair)
        for n, pair in enumerate(pairs)
    )
    rates = 100 * np.reshape([score.win_rate for score in scores], (len(ROLES), -1))
    for hero, row in zip(ROLES, rates, strict=True):
        print(f"| {hero} |", *(f"{x:.1f} |" for x in (*row, row.mean())))
    # A pair of games counts as one trial, which is the cautious choice.
    error = np.sqrt((rates * (100 - rates) / (GAMES / 2)).sum()) / rates.size
    print(f"all: {rates.mean():.1f} +- {1.96 * error:.1f}")
    print("worst:", pairs[rates.argmin()], scores[rates.argmin()], flush=True)

    ladder = rate([*TRAINED, "bot:easy", "bot:hard"], LADDER_GAMES, SEED, hero="all")
    for player, row in zip(ladder.players, ladder.win_rates, strict=True):
        low, high = player.interval
        wins = ("|" if x is None else f"{100 * x:.1f} |" for x in row)
        print(f"| `{player.name}` | {player.elo:.0f} ({low:.0f} to {high:.0f}) |", *wins)

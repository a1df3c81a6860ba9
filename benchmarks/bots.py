"""The bots' order for each hero, and the heroes' balance between hard bots, as Markdown tables."""

import itertools

import numpy as np

from game_env.moba.schema import ROLES
from moba_app.arena.match import evaluate

ORDER_GAMES, BALANCE_GAMES, SEED = 400, 1000, 1


def row(*cells):
    print("|", " | ".join(cells), "|")


def percent(score):
    return "{:.1%} ({:.1%} to {:.1%})".format(score.win_rate, *score.interval).replace("%", "")


def match_ups(games, seed):
    """Between hard bots: wins [hero, enemy], and each match-up's draws and blue wins, as shares."""
    wins, draws, blue = np.full((len(ROLES), len(ROLES)), np.nan), [], []
    for (a, first), (b, second) in itertools.combinations_with_replacement(enumerate(ROLES), 2):
        score = evaluate("bot:hard", "bot:hard", games, seed, heroes=(first, second))
        draws.append(score.draws / games)
        blue.append(score.blue_wins / games)
        if a != b:
            wins[a, b], wins[b, a] = score.wins / games, score.losses / games
    return wins, draws, blue


if __name__ == "__main__":
    steps = list(itertools.pairwise(["bot:hard", "bot:normal", "bot:easy", "random"]))
    for hero in ROLES:
        row(hero, *(percent(evaluate(a, b, ORDER_GAMES, SEED, heroes=hero)) for a, b in steps))

    wins, draws, blue = match_ups(BALANCE_GAMES, SEED)
    for hero, rates in zip(ROLES, 100 * wins, strict=True):
        row(hero, *("" if np.isnan(x) else f"{x:.1f}" for x in [*rates, np.nanmean(rates)]))
    print(f"at most {max(draws):.1%} drawn; blue won {np.mean(blue):.1%}")

import json

import numpy as np
import pytest

from game_env.moba.setup import LANE
from moba_app.arena.elo import fit_elo
from moba_app.arena.ladder import rate
from moba_app.arena.ladder_report import save_ladder
from moba_core.errors import UserError


def expected(ratings):
    return 1 / (1 + 10 ** ((ratings - ratings[:, None]) / 400)) * (1 - np.eye(len(ratings)))


def test_exact_scores_give_the_true_ratings():
    ratings = np.array([-300.0, 0, 191, 800])
    assert fit_elo(expected(ratings) * 1e6, anchor=1)[0] == pytest.approx(ratings, abs=0.1)


def test_intervals_cover_the_truth(rng):
    ratings, covered = np.array([-200.0, 0, 150, 500]), []
    for _ in range(400):
        wins = np.triu(rng.binomial(100, expected(ratings)))
        elo, errors = fit_elo(wins + np.tril(100 - wins.T, -1), anchor=1)
        covered.append(np.abs(elo - ratings) <= 1.96 * errors)
    assert np.delete(np.mean(covered, axis=0), 1) == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize("games", [2, 1_000_000])
def test_clean_sweeps_give_finite_ratings_in_order(games):
    elo, errors = fit_elo(np.triu(np.full((5, 5), games), 1), anchor=2)
    assert np.isfinite([elo, errors]).all() and (np.diff(elo) < 0).all()
    assert elo == pytest.approx(-elo[::-1], abs=0.5)


def test_a_ladder_orders_the_bots_around_the_anchor(tmp_path):
    ladder = rate(["random", "BOT:hard", "bot:easy", "bot:hard"], games=20, hero="all")
    hard, normal, easy, _ = ladder.players
    assert [p.name for p in ladder.players] == ["bot:hard", "bot:normal", "bot:easy", "random"]
    assert (normal.elo, normal.interval) == (1000, (1000, 1000))
    assert easy.interval[1] < 1000 < hard.interval[0] < hard.elo < hard.interval[1]
    assert (hard.worst_opponent, hard.worst_win_rate) == ("bot:normal", ladder.win_rates[0][1])
    assert ladder == rate(["random", "bot:hard", "bot:easy"], games=20, hero="all")
    numbers, _ = save_ladder(ladder, tmp_path)
    assert json.loads(numbers.read_text())["win_rates"] == ladder.win_rates


def test_draws_count_half(tmp_path):
    (tmp_path / "m.toml").write_text(LANE.read_text().replace("time_limit = 480", "time_limit = 1"))
    ladder = rate(["random"], games=10, map=tmp_path / "m.toml")
    assert [p.elo for p in ladder.players] == pytest.approx([1000, 1000])
    assert ladder.draw_rates[0][1] == 1 and ladder.players[0].worst_win_rate == 0


def test_too_many_players_are_refused_at_once():
    with pytest.raises(UserError, match="at most 64"):
        rate([f"{n}.onnx" for n in range(64)])

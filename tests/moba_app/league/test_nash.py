import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moba_app.league.nash import cycles, nash_mixture
from moba_core.payoffs import Payoffs, chances

ROCK_PAPER_SCISSORS = np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]])


def test_rock_paper_scissors_is_uniform():
    assert nash_mixture(ROCK_PAPER_SCISSORS) == pytest.approx([1 / 3] * 3)


@given(st.lists(st.integers(0, 2), max_size=6))
def test_duplicates_do_not_change_a_strategys_weight(copies):
    strategies = [*copies, 0, 1, 2]
    mixture = nash_mixture(ROCK_PAPER_SCISSORS[np.ix_(strategies, strategies)])
    assert np.bincount(strategies, mixture) == pytest.approx([1 / 3] * 3)


@given(st.integers(1, 30), st.integers(0, 1000))
def test_no_player_beats_the_mixture(count, seed):
    wins = np.random.default_rng(seed).integers(0, 20, (count, count))
    scores = 0.5 + (wins - wins.T) / 80
    mixture = nash_mixture(scores)
    assert mixture.min() >= 0 and mixture.sum() == pytest.approx(1)
    assert (scores @ mixture).max() < 0.5 + 1e-5


def test_cycles_of_any_length_are_found_once_and_a_ladder_has_none():
    assert cycles(ROCK_PAPER_SCISSORS > 0.5) == [(0, 2, 1)]
    assert cycles(np.tri(5, k=-1, dtype=bool)) == []
    assert cycles(np.roll(np.eye(4, dtype=bool), 1, axis=1)) == [(0, 1, 2, 3)]


def test_payoffs_decay_and_a_draw_counts_half(tmp_path):
    payoffs = Payoffs()
    for outcome in [1] * 2000 + [0] * 69:  # 69 games are the half-life
        payoffs.note(7, outcome)
    payoffs.save(tmp_path / "payoffs.json", [7, 8])
    payoffs = Payoffs.load(tmp_path / "payoffs.json")
    assert payoffs.score(7) == pytest.approx(0.75, abs=0.005) and payoffs.score(8) == 0.5
    assert payoffs.games(7) == pytest.approx(100)


@pytest.mark.parametrize(
    ("matchmaking", "scores", "expected"),
    [
        ("even", [0.9, 0.1], [0.5, 0.5]),
        ("pfsp", [0.8, 0.6], [0.2, 0.8]),
        ("main", [0.8, 0.6], [0.1 / 0.65, 0.4 / 0.65]),  # nobody is forgotten, so more self-play
        ("main", [0.7, 0.4], [0.1 / 0.65, 0.55 / 0.65]),
        ("climb", [0.5, 0.0], [0.5, 0.5]),
    ],
)
def test_matchmaking(matchmaking, scores, expected):
    assert chances(matchmaking, np.array(scores), np.ones(2)) == pytest.approx(expected)

import numpy as np
import pytest

from benchmarks.bots import match_ups
from game_env.moba.schema import ROLES
from moba_app.arena.match import evaluate
from moba_app.arena.score import paired_interval
from moba_core.errors import UserError


@pytest.mark.parametrize(
    ("a", "b", "least"),
    [
        ("bot:hard", "bot:normal", 0.75),
        ("bot:normal", "bot:easy", 0.75),
        ("bot:easy", "random", 0.95),
    ],
)
@pytest.mark.parametrize("hero", ROLES)
def test_each_bot_beats_the_one_below(a, b, least, hero):
    assert evaluate(a, b, 200, heroes=hero).win_rate >= least


def test_hard_against_hard_is_decisive_and_fair():
    score = evaluate("bot:hard", "BOT:Hard", 2000)
    assert score.draws < 0.05 * score.games
    assert 0.47 <= score.blue_wins / (score.blue_wins + score.red_wins) <= 0.53
    assert score.wins + score.losses == score.blue_wins + score.red_wins


def test_the_heroes_are_balanced_and_every_match_up_is_decisive():
    wins, draws, _ = match_ups(300, seed=0)
    assert max(draws) < 0.05
    assert np.nanmean(wins, axis=1) == pytest.approx(0.5, abs=0.1)


def test_each_player_keeps_its_hero_and_its_statistics_when_sides_swap():
    score = evaluate("bot:hard", "random", 20, heroes="Assassin, mage")
    assert score.heroes == (["assassin"], ["mage"]) and score.blue_wins == score.red_wins == 10
    assert score.kills == score.enemy.deaths > score.deaths == score.enemy.kills
    assert score.last_hits > 5 * score.enemy.last_hits and score.gold > score.enemy.gold
    assert 1 >= score.skill_accuracy >= score.hero_accuracy > score.enemy.hero_accuracy
    assert 60 < score.game_seconds < 240


def test_a_seed_repeats_and_games_between_bots_really_differ():
    def endings(seed):
        counts = []
        return evaluate("bot:hard", "bot:hard", 40, seed, counts.append), counts

    assert endings(1) == endings(1) != endings(2)
    assert len(endings(1)[1]) > 30  # hardly two games end at the same decision


@pytest.mark.parametrize("agreement", [0.0, 0.5, 1.0])
@pytest.mark.parametrize("rate", [0.5, 0.9])
def test_the_interval_covers_the_truth_however_alike_a_pairs_games_are(rng, rate, agreement):
    covered = 0
    for _ in range(1000):
        won = rng.random((100, 2)) < rate
        won[:, 1] = np.where(rng.random(100) < agreement, won[:, 0], won[:, 1])
        low, high = paired_interval(won)
        covered += low <= rate <= high
    assert 920 <= covered <= 980


def test_a_clean_sweep_still_has_a_width():
    assert paired_interval(np.ones((10, 2), bool)) == pytest.approx((0.722, 1), abs=1e-3)


def test_unfit_players_are_refused_by_name(lab, tmp_path):
    onnx = lab.export(lab.learner())
    for content, message in [
        (b"", "not an ONNX model"),
        (onnx[: len(onnx) // 2], "not an ONNX model"),
        (onnx.replace(b'"format_version":1', b'"format_version":9'), "newer release"),
        (onnx.replace(b'"format_version"', b'"something_else"'), "not a moba model"),
        (onnx.replace(b'"rules_version":2', b'"rules_version":0'), "rules version 0"),
    ]:
        (tmp_path / "m.onnx").write_bytes(content)
        with pytest.raises(UserError, match=message):
            evaluate(tmp_path / "m.onnx", "random", 2)
    with pytest.raises(UserError, match="no model in this folder"):
        evaluate(tmp_path, "random", 2)

"""A league's turns, with made-up training."""

from collections import Counter
from pathlib import Path

import pytest

from moba_app.league.record import Record
from moba_app.league.rules import Rules
from moba_core.config import load_config
from moba_core.errors import UserError
from moba_core.files import write_atomically
from moba_core.payoffs import Payoffs, tag_of


def played(folder, *settings, outcome=0):
    """Every turn, and the record. Each member has this outcome in all its games."""
    config = load_config("league", settings=settings)
    rules, turns = Rules(folder, config, record := Record()), []
    while turn := rules.next_turn(busy=()):
        turns.append(turn)
        samples, payoffs = turn.config.run.last_sample, Payoffs()
        tags = [tag_of(Path(file).read_bytes()) for file in turn.config.actor.opponents]
        for tag in tags * 30:
            payoffs.note(tag, outcome)
        write_atomically(turn.run.model(samples), str(len(turns)).encode(), durable=False)
        payoffs.save(turn.run.payoffs, tags)
        rules.end_turn(turn, samples)
    return turns, record


def stems(files):
    return [Path(file).stem for file in files]


def test_the_budget_is_shared_and_a_main_agent_has_the_last_word(tmp_path):
    turns, record = played(tmp_path, "run.samples=1000", "league.main_share=0.6")
    assert [member.samples for member in record.members.values()] == [600, 200, 200]
    assert {turn.member for turn in (turns[0], *turns[-3:])} == {"main-1"}
    assert len({turn.config.run.seed for turn in turns}) == len({turn.run for turn in turns})


def test_each_role_meets_its_own_opponents(tmp_path):
    turns, record = played(tmp_path, "run.samples=900", "league.main_agents=2")
    everyone, targets = list(record.players), set()
    for turn in turns[1:]:
        met, actor = stems(turn.config.actor.opponents), turn.config.actor
        if turn.member == "main-exploiter-1":
            targets |= (members := {record.players[name].member for name in met})
            assert len(members) == 1 and turn.targets == met[-1:] and actor.past_opponents == 1
        else:
            assert met and met == everyone[: len(met)]
            assert actor.past_opponents == (1 if "exploiter" in turn.member else 0.65)
    assert targets == {"main-1", "main-2"}


@pytest.mark.parametrize(("outcome", "lives"), [(1, 6), (0, 2)])
def test_an_exploiter_is_frozen_when_it_wins_or_runs_out_of_time(tmp_path, outcome, lives):
    settings = "run.samples=900", "league.main_share=0.6", "league.exploiter_turns=3"
    _, record = played(tmp_path, *settings, outcome=outcome)
    frozen = Counter(player.member for player in record.players.values())
    assert frozen == {"main-1": 18, "main-exploiter-1": lives, "league-exploiter-1": lives}


def test_main_exploiters_are_always_reset_and_league_exploiters_one_time_in_four(tmp_path):
    settings = "run.samples=100", "league.turn_samples=1", "league.main_share=0.04"
    turns, _ = played(tmp_path, *settings, "league.exploiter_turns=1", "run.init=trained:novice")
    resets = Counter(turn.member for turn in turns if Path(turn.config.run.init).stem == "seed")
    assert resets["main-exploiter-1"] == 48 and 6 <= resets["league-exploiter-1"] <= 20


def test_a_member_has_its_own_rewards(tmp_path):
    own = "league.rewards.main-exploiter-1"
    turns, _ = played(tmp_path, "run.samples=30", "reward.gold=1", f"{own}.kill=3", f"{own}.win=0")
    rewards = {
        (t.member, *t.config.reward.model_dump(include={"gold", "kill", "win"}).values())
        for t in turns
    }
    assert rewards == {
        ("main-1", 1, -0.5, 2),
        ("league-exploiter-1", 1, -0.5, 2),
        ("main-exploiter-1", 1, 3, 0),
    }
    for setting, cause in {
        f"{own}.kills=1": "no term",
        "league.rewards.main-2.kill=1": "main-1",
    }.items():
        with pytest.raises(UserError, match=cause):
            load_config(settings=[setting])

import json

import numpy as np
import pytest

from ai_server.inference import Model
from game_env.moba.controls.commands import Steer
from game_env.moba.game import MobaGames
from game_env.moba.setup import load_setup
from game_env.moba.spec import NAMED_FRAME
from game_env.moba.state import HERO, MOVE, UNITS
from moba_app.arena.entrants import find_entrant
from moba_app.arena.match import evaluate
from moba_app.arena.minds import MASKED, MindReader
from moba_app.arena.recording import Recorder, verify
from moba_app.arena.replay import load_replay
from moba_app.web.pictures import reel_of
from moba_app.web.table import Table

SETUP = load_setup("assassin")


def test_the_person_acts_at_once_and_the_model_after_its_delay(tmp_path):
    table = Table(None, find_entrant("trained:master"), SETUP, 0)
    table.person.obey(Steer(x=1, y=0))
    table.step()
    assert table.games.state[0]["sides"]["units"]["x"][:, HERO].tolist() == pytest.approx(
        [-28.5 + 4 * 4 / 30, 28.5]
    )
    for _ in range(50):
        table.step()
        assert "mind" not in json.dumps(table.picture("all"))
    table.save(Recorder(tmp_path))
    replay = load_replay(table.path)
    verify(replay)
    assert replay.about.delays == (0, 1) and not replay.about.finished
    assert (replay.actions[:, 0, 0] == MOVE).all()
    assert replay.minds["buttons"].any(axis=(0, 2)).tolist() == [False, True]


def test_a_sides_picture_has_just_what_its_frame_has():
    table, seen = Table(*[find_entrant("bot:hard")] * 2, SETUP, 1), []
    for _ in range(900):
        table.step()
        frame = table.games.frames.view(NAMED_FRAME)[0, 1]
        foe = table.picture("red")["sides"][0]
        living = [unit["id"] for unit in foe["units"] if "alive" in unit]
        seen.append(HERO in living)
        assert seen[-1] == frame["enemy_hero"]["present"][0]
        assert min(sum(id > 2 for id in living), 6) == frame["enemy_minions"]["present"].sum()
    assert 0.2 < np.mean(seen) < 0.9


def test_nothing_that_is_hidden_changes_a_persons_picture():
    table = Table(None, find_entrant("bot:hard"), SETUP, 0)
    other = Table(None, find_entrant("bot:hard"), SETUP, 5)
    red = other.games.state[0]["sides"][1]
    red["hero"]["mana"], red["hero"]["level"], red["hero"]["ready_at"] = 3, 4, 99
    red["units"][HERO]["x"], red["units"][HERO]["y"], red["units"][HERO]["health"] = -8, 5.5, 77
    red["hero"]["veiled_until"], other.games.state["pickup_at"] = 99, 0
    other.games.refresh(np.arange(1))
    for each in (table, other):
        each.step()
    pictures = [each.picture("all") for each in (table, other)]
    for picture in pictures:  # the seed varies the own wave
        del picture["sides"][0]["units"][3:]
    assert pictures[0] == pictures[1] and table.aims(None) == other.aims(None)


def test_a_mind_is_the_networks_own_distribution(lab):
    learner = lab.learner()
    model, games = Model(lab.export(learner)), MobaGames(1, load_setup())
    games.reset(np.arange(1), np.array([0]))
    games.state[0]["sides"]["units"]["x"][:, HERO] = (-2, 2)
    games.refresh(np.arange(1))
    mind = MindReader(model, *[np.arange(1)] * 3).read(games)[0]

    frames = games.frames[0, :1].repeat(20_000)
    drawn = model.decide(frames, model.initial_state(20_000), 1.0, np.random.default_rng(0))
    legal = frames["masks"]["button"][0]
    assert ((mind["buttons"] == MASKED) == ~legal).all() and not legal.all()
    shares = np.bincount(drawn.actions[:, 0], minlength=8) / 20_000
    assert mind["buttons"].clip(0) == pytest.approx(shares, abs=0.012)
    targets = drawn.actions[lab.spec.used_heads()[-1][drawn.actions[:, 0]], -1]
    expected = np.zeros(UNITS + 1)
    expected[[UNITS, HERO]] = np.bincount(targets) / len(targets)
    assert mind["attention"] == pytest.approx(expected, abs=0.02)
    assert mind["value"] == pytest.approx(drawn.value[0], abs=0.01)


def test_a_recorded_match_keeps_the_models_mind_on_its_side(tmp_path):
    evaluate("trained:novice", "bot:hard", 2, heroes="mage", record=tmp_path)
    for side, path in enumerate(sorted(tmp_path.iterdir())):
        replay = load_replay(path)
        chances = replay.minds["buttons"][:, side].astype(float)
        assert chances.clip(0).sum(axis=1) == pytest.approx(1, abs=0.01)
        assert (np.take_along_axis(chances, replay.actions[:, side, :1], 1) >= 0).all()
        for view, shown in (
            ("all", True),
            (("blue", "red")[side], True),
            (("red", "blue")[side], False),
        ):
            sides = reel_of(replay, view)["pictures"][-1]["sides"]
            assert ("mind" in sides[side], "mind" in sides[1 - side]) == (shown, False)

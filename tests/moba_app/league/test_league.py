"""Real leagues, on a map whose games last two seconds."""

import json
import re
import shutil

import numpy as np
import pytest

from ai_server import load_agent
from game_env.moba.setup import LANE
from moba_app.arena.match import evaluate
from moba_app.arena.recording import verify
from moba_app.arena.replay import load_replay
from moba_app.launch.resuming import resumed_config
from moba_app.launch.training import train
from moba_app.league.plots import save_plots
from moba_app.league.standings import read_standings
from moba_app.league.training import train_league
from moba_app.studies.exploit import exploit
from moba_core.config import load_config
from moba_core.errors import UserError
from moba_core.players import player_file, save_mixture, sources
from moba_core.run_folder import RunFolder
from tests.command import moba


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    lane = tmp_path_factory.mktemp("map") / "brief.toml"
    lane.write_text(re.sub(r"time_limit = \S+", "time_limit = 2", LANE.read_text()))
    sizes = "run.samples=10000", "league.turn_samples=2000", "league.main_share=0.6"
    return load_config("smoke").changed(
        f"game.map={lane}", "run.lockstep=true", "league.games=2", "learner.precision=fp32", *sizes
    )


@pytest.fixture(scope="module")
def league(config, tmp_path_factory):
    """Stopped in the middle of a turn, moved, and resumed."""
    folder, seen = tmp_path_factory.mktemp("leagues") / "first", []
    train_league(
        config, folder, lambda _, samples, who: seen.append(who), lambda: "main-exploiter-1" in seen
    )
    assert not player_file(folder, "main-1.3").exists()
    folder = folder.rename(folder.with_name("moved"))
    return train_league(resumed_config(folder), folder, resume=True)


def test_a_league_goes_on_to_its_end_and_all_its_players_have_met(league, tmp_path):
    shown = read_standings(league)
    assert shown.samples >= 10_000 and sum(player.nash for player in shown.players) == 1
    assert {player.member for player in shown.players} == set(shown.members)
    assert np.shape(shown.scores) == (len(shown.players),) * 2
    assert shown.members["main-1"]["scores"]["main-1.1"] == 0.5  # every game is drawn
    assert all(path.stat().st_size for path in save_plots(shown, tmp_path))
    assert not list(league.glob("members/*/players"))
    printed = json.loads(moba("league", "show", league, "--json").stdout)
    assert printed["scores"] == shown.scores


def test_what_does_not_fit_a_league_is_refused(league, config, tmp_path):
    for attempt, cause in {
        lambda: train_league(config, league): "add --resume",
        lambda: train(config, league, resume=True): "is a league",
        lambda: train_league(config, tmp_path, resume=True): "not a league",
        lambda: train_league(
            config.changed("league.games=4"), league, resume=True
        ): "cannot change",
        lambda: train_league(config.changed("league.turn_samples=1"), tmp_path): "256 turns",
        lambda: train(config.changed("run.init=bot:hard"), tmp_path): "no weights",
        lambda: train(config.changed("run.init=trained:novice"), tmp_path): "lstm_width is 32",
        lambda: train(
            config.changed(f"learner.teachers={league}", "game.hero=warrior"), tmp_path
        ): "teach nobody",
    }.items():
        with pytest.raises(UserError, match=cause):
            attempt()
    assert not any(tmp_path.iterdir())


@pytest.fixture
def mixed(league, tmp_path):
    """Of two models whose states differ in width."""
    folder = tmp_path / "mixed"
    (folder / "players").mkdir(parents=True)
    shutil.copy(sources(league)[0].path, player_file(folder, "small"))
    shutil.copy(sources("trained:novice")[0].path, player_file(folder, "large"))
    save_mixture(folder, {"small": 0.75, "large": 0.25})
    return folder


def test_a_league_draws_a_player_for_each_game(mixed, lab, rng):
    frames, mixture = lab.batch(lab.learner())["frames"][0, :1].repeat(400), load_agent(mixed).model
    alone = [load_agent(source.path).model for source in sources(mixed)]
    noise, seeds = rng.random((400, lab.spec.choices), np.float32), np.arange(400)

    def second_value(model):
        state = model.run(frames, model.opening(seeds), 1, noise).state
        return model.run(frames, state, 1, noise).value

    shares = [
        np.isclose(second_value(mixture), second_value(model), atol=1e-6).mean() for model in alone
    ]
    assert sum(shares) == 1 and shares[0] == pytest.approx(0.75, abs=0.06)


def test_its_replays_show_the_drawn_players_mind_and_keep_the_cap(mixed, tmp_path):
    evaluate(mixed, "bot:hard", 16, record=tmp_path / "replays", apm=20)
    replays = list(map(load_replay, sorted((tmp_path / "replays").iterdir())))
    assert len({replay.minds["value"][0, n % 2] for n, replay in enumerate(replays)}) == 2
    assert replays[0].about.action_caps == (20, 20)
    verify(replays[0])


def test_an_exploiter_keeps_its_own_copies_of_whom_it_meets_and_starts_from(
    mixed, config, tmp_path
):
    seed = sources(mixed)[0].path
    start = config.changed(f"run.init={seed}", "network.lstm_width=128", "run.samples=3000")
    found = exploit(mixed, start, tmp_path / "run", games=4)
    run, frames = (
        RunFolder(tmp_path / "run"),
        np.zeros(1, load_agent(seed).model.info.spec.frame_dtype),
    )
    first, given = (load_agent(x) for x in (run.models()[0], seed))
    first(frames), given(frames)
    assert found.score.games == 4 and first.decision.value == given.decision.value

    shutil.rmtree(mixed)
    more = "run.samples=6000", 'actor.opponents=["bot:hard", "random"]', "actor.matchmaking=pfsp"
    train(resumed_config(run.path, settings=more[:1]), run.path, resume=True)
    assert len(json.loads(run.payoffs.read_text())) == 2
    train(resumed_config(run.path, settings=[*more, "run.samples=9000"]), run.path, resume=True)
    assert len(json.loads(run.payoffs.read_text())) == 2
    with pytest.raises(UserError, match="did not start from"):
        train(resumed_config(run.path).changed(f"run.init={run.path}"), run.path, resume=True)

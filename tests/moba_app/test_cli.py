"""The installed command, with real processes."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from game_env.moba.schema import ROLES
from game_env.moba.setup import DATA, LANE
from game_env.moba.spec import SPEC
from moba_app.cli.main import main
from moba_app.launch.status import read_metrics, read_status
from moba_core.config import load_config
from moba_core.run_folder import RunFolder
from rl_learner.checkpoint import restore
from rl_learner.learner import Learner
from tests.command import ENDLESS, moba


def test_two_runs_share_a_machine_and_their_models_play(launch):
    one = launch("--preset", "smoke", "--set", "run.eval_games=4")
    many = launch("--preset", "smoke", "--set", "run.learners=2", "--set", "run.ai_servers=2")
    for run in (one, many):
        out, errors = run.process.communicate(timeout=400)
        assert run.process.returncode == 0, errors
        assert f"eval '{run.folder.path}' bot:hard" in out
        status = json.loads(moba("status", run.folder.path, "--json").stdout)
        assert status["state"] == "finished" and 20_000 <= status["samples"] < 21_200
        assert status["updates"] == 20 and status["parameters"] > 10_000
        assert (status["lstm_width"], status["observation_size"]) == (32, SPEC.observation_size)
        assert list(run.folder.tensorboard.iterdir())
    assert len(list(many.folder.log("").parent.iterdir())) == 7
    assert read_metrics(one.folder.path)[-2]["samples"] == read_status(one.folder.path).samples
    assert read_status(one.folder.path).opponent == "bot:normal"

    score = json.loads(
        moba("eval", one.folder.path, many.folder.newest_model(), "--games", 4, "--json").stdout
    )
    assert "games wins draws losses win_rate interval blue_wins red_wins" in " ".join(score)
    assert score["wins"] + score["draws"] + score["losses"] == score["games"] == 4

    before = one.folder.metrics.read_bytes()
    assert moba("train", "--preset", "smoke", "--out", one.folder.path).returncode == 2
    assert one.folder.metrics.read_bytes() == before


def test_ctrl_c_saves_a_checkpoint_and_leaves_nothing(launch):
    shared_memory = set(Path("/dev/shm").glob("*"))
    run = launch(*ENDLESS, "--set", "run.learners=2").wait_for_updates()
    run.note_sockets()
    assert read_status(run.folder.path).state == "running"
    for child in run.children:
        listening = [c for c in child.net_connections("inet") if c.status == psutil.CONN_LISTEN]
        assert all(c.laddr.ip in ("127.0.0.1", "::1") for c in listening)
        is_learner = child.pid in (run.pid("learner-0"), run.pid("learner-1"))
        if sys.platform == "linux":
            assert any("libtorch" in part.path for part in child.memory_maps()) == is_learner

    os.killpg(run.process.pid, signal.SIGINT)
    _, errors = run.process.communicate(timeout=120)
    assert run.process.returncode == 130 and "Traceback" not in errors
    run.assert_nothing_is_left()
    assert set(Path("/dev/shm").glob("*")) <= shared_memory
    status, learner = read_status(run.folder.path), Learner(SPEC, load_config("smoke"))
    restore(learner, run.folder.checkpoints()[-1].read_bytes())
    assert status.state == "interrupted" and learner.samples == status.samples > 0


def test_minutes_end_a_run(launch):
    run = launch(*ENDLESS, "--minutes", "0.05")
    assert run.process.wait(timeout=400) == 0
    assert read_status(run.folder.path).state == "finished"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train --preset desktop", "unknown preset 'desktop'"),
        ("train --set learner.clipp=1", "did you mean 'learner.clip'"),
        ("train --set game.hero=paladin", "unknown hero 'paladin'"),
        ("train --config missing.toml", "missing.toml: No such file"),
        ("train --samples lots", "--samples 'lots'"),
        ("train --sed 1", "--sed"),
        ("eval bot:hard bot:harder", "no player 'bot:harder'"),
        ("eval random random --games 3", "even number"),
        ("eval random", "Missing argument"),
        ("train --hero mage,paladin", "unknown hero 'paladin'"),
        ("train --enemy-hero missing.toml", "missing.toml: No such file"),
        ("train --set reward.function=nowhere:f", "reward.function: cannot import nowhere"),
        ("eval random random --heroes mage,mage,mage", "one for each"),
        ("ladder bot:normal", "other than bot:normal"),
        ("replay missing.replay", "No such file"),
        ("play --against trained:legend", "trained:master"),
        ("play --hero paladin", "unknown hero 'paladin'"),
        ("play --watch random random --against random", "leave out --against"),
        ("play --map missing.toml", "missing.toml: No such file"),
        ("play --port 70000", "65535"),
        ("status .", "not a run folder"),
        ("train --resume", "add --out RUN"),
        ("train --resume --out nothing", "not a run folder"),
        ("train --init missing.onnx", "no player"),
        ("train --set game.actions_per_minute=3", "at least 10"),
        ("eval random random --apm -1", "actions_per_minute"),
        ("league show .", "not a league's folder"),
        ("league train --set actor.opponents=bot:hard", "a league sets"),
        ("league train --cluster missing.toml", "missing.toml: No such file"),
        ("bench exploit bot:legend", "no player"),
        ("bench exploit bot:hard --games 3", "even number"),
        ("cluster node missing.toml head", "missing.toml: No such file"),
    ],
)
def test_a_mistake_is_one_line_and_exit_code_two(arguments, cause, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["moba", *arguments.split()])
    with pytest.raises(SystemExit) as ending:
        main()
    printed, said = capfd.readouterr()
    assert (ending.value.code, printed, said.count("\n")) == (2, "", 1)
    assert cause in said and not list(tmp_path.iterdir())


def test_only_training_loads_torch():
    modules = "moba_app.cli.main, moba_app.arena.gif, moba_app.arena.ladder_report, ai_server"
    envs = "gymnasium.make('Moba1v1-v0').reset(); game_env.parallel_env().reset()"
    code = f"import sys, gymnasium, game_env, {modules}; {envs}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_heroes_are_listed():
    heroes = json.loads(moba("heroes", "--json").stdout)
    assert [hero["role"] for hero in heroes] == list(ROLES)
    listing = moba("heroes").stdout
    assert all(hero["name"] in listing for hero in heroes)


def test_a_run_with_the_users_files_and_code_stands_alone(tmp_path, monkeypatch):
    mine, run = tmp_path / "my, files", tmp_path / "run"
    mine.mkdir()
    hero = (
        (DATA / "heroes" / "warrior.toml").read_text().replace('name = "warrior"', 'name = "Ent"')
    )
    (mine / "ent.toml").write_text(hero)
    (mine / "short.toml").write_text(
        LANE.read_text().replace("time_limit = 480", "time_limit = 20")
    )
    witness = tmp_path / "imported"
    (mine / "code.py").write_text(
        f"open({str(witness)!r}, 'w').close()\ndef pay(step):\n    return step.gains['gold']\n"
    )
    (mine / "c.toml").write_text(
        '[game]\nhero = "ent.toml"\nmap = "short.toml"\n[reward]\nfunction = "code:pay"\n'
    )
    monkeypatch.chdir(tmp_path)
    arguments = ("--preset", "smoke", "--config", mine / "c.toml", "--enemy-hero", "all")
    trained = moba("train", *arguments, "--out", run)
    assert trained.returncode == 0, trained.stderr
    for path in (witness, mine / "ent.toml", mine / "short.toml"):
        path.unlink()

    run = run.rename(tmp_path / "moved")
    game = load_config(file=run / "config.toml").game
    assert Path(game.hero).read_text() == hero and Path(game.map).is_relative_to(run)
    model = shutil.copy(RunFolder(run).newest_model(), tmp_path)
    score = json.loads(moba("eval", "bot:easy", model, "--json", "--games", 10).stdout)
    assert score["heroes"] == [list(ROLES), ["Ent"]] and score["game_seconds"] == 20

    played = moba("eval", run, "random", "--heroes", "mage,ent", "--games", 2, "--record", "r")
    assert "Ent" in played.stdout
    assert "verified" in moba("replay", "r/0002.replay", "--verify", "--gif", "g.gif").stdout
    ladder = json.loads(moba("ladder", run, "--games", 2, "--json").stdout)
    assert sum(player["samples"] is not None for player in ladder["players"]) == 3
    saved = {path.name for path in (run / "ladders" / "001").iterdir()}
    assert saved == {"ladder.json", "win-rates.png", "elo.png"}
    assert moba("status", run).returncode == 0 and not witness.exists()

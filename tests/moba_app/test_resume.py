import shutil

import pytest
import torch

from moba_app.launch import training
from moba_app.launch.curves import lasting_rows, plot_curves
from moba_app.launch.resuming import resumed_config
from moba_app.launch.status import read_metrics, read_status
from moba_app.launch.training import train
from moba_core.config import load_config
from moba_core.errors import UserError
from moba_core.run_folder import RunFolder
from rl_learner.learner import Learner
from rl_learner.publisher import Publisher, Release


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    settings = ["run.lockstep=true", "run.snapshot_samples=5000", "actor.step_limit=50"]
    return train(load_config("smoke", settings=settings), tmp_path_factory.mktemp("run"))


@pytest.fixture
def run(original, tmp_path):
    return RunFolder(shutil.copytree(original, tmp_path / "run"))


def resume(run, *settings):
    return read_status(train(resumed_config(run.path, settings=settings), run.path, resume=True))


def contents(run):
    return {path: path.read_bytes() for path in run.path.rglob("*") if path.is_file()}


def test_weights_optimisers_and_counters_come_back_whole(run):
    before, seconds = torch.load(run.checkpoints()[-1]), read_status(run.path).seconds
    status = resume(run)  # there is nothing left to train, so it saves what it has loaded
    after = torch.load(run.checkpoints()[-1])
    for part in ("network", "optimiser", "samples", "skipped"):
        torch.testing.assert_close(after[part], before[part], rtol=0, atol=0)
    assert after["version"] == (1, before["version"][1]) and status.seconds > seconds


@pytest.mark.parametrize("damage", [lambda x: x[:-100], lambda x: x[:9000] + b"?!" + x[9002:]])
def test_a_damaged_checkpoint_gives_way_to_the_one_before(run, damage, tmp_path):
    *_, earlier, newest = run.checkpoints()
    newest.write_bytes(damage(newest.read_bytes()))
    with run.metrics.open("a") as metrics:
        metrics.write('{"kind": "tra')
    status = resume(run)
    assert f"{newest.name} is damaged; going on from {int(earlier.stem):,}" in status.notice
    assert status.state == "finished" and status.samples >= 20_000

    rows = read_metrics(run.path)
    after = rows[[row["kind"] for row in rows].index("resumed") :]
    first = next(row for row in after if row["kind"] == "train")
    assert first["learning_rate"] == pytest.approx(6e-3 * (1 - 0.95 * int(earlier.stem) / 20_000))
    kept = [row["samples"] for row in lasting_rows(run.path) if row["kind"] == "train"]
    assert kept == sorted(kept)
    plot_curves(run.path, tmp_path / "curves.png")
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_cpu_time_adds_up_unless_a_launch_was_killed(run):
    before = read_status(run.path).cpu_seconds
    assert resume(run).cpu_seconds > before
    run.metrics.write_text("".join(run.metrics.read_text().splitlines(keepends=True)[:-1]))
    assert read_status(run.path).state == "killed"
    assert resume(run).cpu_seconds is None


def test_games_shared_among_ai_servers_are_stored_as_given(run, monkeypatch):
    played = []
    monkeypatch.setattr(training, "run_pipeline", lambda job, *_: played.append(job.config.actor))
    resume(run, "run.lockstep=false", "run.ai_servers=2", "actor.games=2048")
    resume(run)
    assert [actor.games for actor in played] == [1024, 1024]


def test_it_never_starts_afresh_in_silence(run):
    models = [path.read_bytes() for path in run.models()]
    for path in run.checkpoints():
        path.write_bytes(b"")
    with pytest.raises(UserError, match="no whole checkpoint"):
        resume(run)
    assert [path.read_bytes() for path in run.models()] == models


def test_past_opponents_come_back(run, lab):
    learner = Learner(lab.spec, lab.config.changed("actor.past_models=4"))
    *_, a, damaged, b, newest = run.models()
    damaged.write_bytes(b"not a model")
    publisher = Publisher(learner, run, lambda _: None)
    publisher.recall(int(newest.stem))
    past = [x.hash for x in publisher.publish(Release.of(learner, snapshot=False)).opponents]
    assert [publisher.shelf.get(digest) for digest in past][-2:] == [a.read_bytes(), b.read_bytes()]


def test_settings_that_do_not_fit_change_nothing(run):
    before = contents(run)
    for setting in ("network.lstm_width=64", "learner.optimiser=adam", "network.factory=a:b"):
        with pytest.raises(UserError, match="cannot change"):
            resume(run, setting)
    assert contents(run) == before


def test_code_that_a_run_names_is_imported_only_if_it_is_given_again(run, tmp_path):
    witness, code = tmp_path / "imported", tmp_path / "code.py"
    code.write_text(f"open({str(witness)!r}, 'w').close()\npay = lambda step: step.rewards\n")
    run.config.write_text(
        run.config.read_text().replace('function = ""', f'function = "{code}:pay"')
    )
    with pytest.raises(UserError, match="give it again"):
        resume(run)
    assert not witness.exists()
    assert resume(run, f"reward.function={code}:pay").state == "finished" and witness.exists()

"""One host's real processes, killed and frozen."""

import os
import resource
import signal
import sys
import zipfile

import psutil
import pytest

from moba_app.launch.status import read_metrics, read_status
from tests.command import ENDLESS, moba, wait_until

OFTEN_SAVED = ("--set", "run.snapshot_samples=50000", "--set", "run.patience_seconds=3")


def rows(run, kind):
    return [row for row in read_metrics(run.folder.path) if row["kind"] == kind]


def trains_on(run):
    """Far enough that every queue must have been refilled."""
    goal = read_status(run.folder.path).updates + 100
    wait_until(lambda: run.process.poll() is not None or rows(run, "train")[-1]["updates"] > goal)
    assert run.process.poll() is None, run.process.communicate()


def test_every_role_is_replaced_and_a_killed_launcher_leaves_a_run_that_resumes(launch):
    run = launch(*ENDLESS, *OFTEN_SAVED, "--set", "run.learners=2").wait_for_updates()
    folder = run.folder.path
    refused = moba("train", "--resume", "--out", folder)
    assert refused.returncode == 2 and "still going" in refused.stderr

    faults = {"ai-server-0": signal.SIGSTOP, "dispatch": signal.SIGKILL, "pool-1": signal.SIGKILL}
    for role, fault in faults.items():
        os.kill(run.pid(role), fault)
    wait_until(lambda: len(rows(run, "notice")) >= 3)
    trains_on(run)
    assert "ai-server-0 hung; replacing it" in [row["notice"] for row in rows(run, "notice")]
    assert not rows(run, "resumed")

    saved = rows(run, "snapshot")[-1]["samples"]
    os.kill(run.pid("learner-1"), signal.SIGSTOP)
    wait_until(lambda: rows(run, "resumed"))
    assert rows(run, "resumed")[0]["samples"] >= saved > 0
    trains_on(run)
    (host,) = read_status(folder).hosts
    restarts = {role["name"]: role["restarts"] for role in host["roles"] if role["alive"]}
    assert restarts == dict.fromkeys([*faults, "learner-0", "learner-1"], 1) | {"pool-0": 0}
    assert "ai-server-0" in moba("status", folder).stdout

    run.children = psutil.Process(run.process.pid).children(recursive=True)
    run.note_sockets()
    run.process.kill()
    run.assert_nothing_is_left()
    assert read_status(folder).state == "killed"

    saved = int(run.folder.checkpoints()[-1].stem)
    one_learner = ("--set", "run.learners=1", "--samples", saved + 5000)
    ended = moba("train", "--resume", "--out", folder, *one_learner)
    assert ended.returncode == 0 and f"going on from {saved:,} samples" in ended.stderr
    status = read_status(folder)
    assert (status.state, status.restart, status.lstm_width) == ("finished", 2, 32)
    assert saved + 5000 <= status.samples < saved + 6200


def test_a_role_that_keeps_crashing_stops_the_run_with_its_error(tmp_path):
    (tmp_path / "code.py").write_text("def pay(step):\n    return 1 / 0\n")
    reward = f"reward.function={tmp_path}/code.py:pay"
    ended = moba("train", *ENDLESS, "--set", reward, "--out", tmp_path / "run")
    assert ended.returncode == 1
    cause = ended.stderr.splitlines()[-1]
    assert "ai-server-0 died: ZeroDivisionError" in cause and "5 times in a row" in cause
    assert read_status(tmp_path / "run").state == "failed"


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_write_that_fails_stops_the_run_with_the_last_checkpoint_whole(launch):
    """A limit on the master's files stands in for a full disk."""
    run = launch(*ENDLESS, *OFTEN_SAVED).wait_for_updates()
    wait_until(lambda: rows(run, "snapshot"))
    resource.prlimit(run.pid("learner-0"), resource.RLIMIT_FSIZE, (1, 1))
    _, errors = run.process.communicate(timeout=120)
    assert run.process.returncode == 1 and "File too large" in errors.splitlines()[-1]
    assert not rows(run, "resumed") and not list(run.folder.path.rglob("*.partial"))
    assert all(zipfile.ZipFile(path).testzip() is None for path in run.folder.checkpoints())

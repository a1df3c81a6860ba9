import os
import signal
import subprocess
from pathlib import Path

import pytest

from moba_app.launch import horovod
from moba_app.launch.cluster import init_cluster
from moba_app.launch.status import read_metrics, read_status
from moba_app.launch.training import train
from moba_core.config import load_config
from moba_core.errors import UserError
from tests.command import ENDLESS, MOBA, latest_pid, wait_until
from tests.hosts import Hosts, needs_namespaces, run
from tests.ranks import needs_horovod


def test_asking_for_horovod_without_it_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(horovod, "find_spec", lambda _: None)
    with pytest.raises(UserError, match="make horovod"):
        train(load_config("smoke", settings=["learner.allreduce=horovod"]), tmp_path / "run")
    assert not list(tmp_path.iterdir())


@needs_horovod
@needs_namespaces
def test_a_run_trains_through_horovodrun_and_survives_a_lost_learner(tmp_path):
    """Inside a namespace, because horovodrun listens on every interface."""
    file, folder = init_cluster(tmp_path / "two.toml")[0], tmp_path / "run"
    file.write_text(file.read_text() + "learners = 1\n")

    def updates():
        assert process.poll() is None
        return (folder / "run.json").exists() and read_status(folder).updates

    with Hosts(tmp_path, {"site": {}}) as hosts:
        launcher = [*hosts.inside("site"), Path(MOBA).with_name("horovodrun"), "-np", "2"]
        node = [MOBA, "cluster", "node", file, *ENDLESS, "--out", folder]
        process = subprocess.Popen([*launcher, *node])
        wait_until(lambda: updates() > 20)
        os.kill(latest_pid(folder / "logs" / "learner-0.log"), signal.SIGKILL)
        wait_until(lambda: "going on" in (read_status(folder).notice or ""))
        seen = len(read_metrics(folder))
        wait_until(lambda: updates() and any("kl" in row for row in read_metrics(folder)[seen:]))
        run(*hosts.inside("site"), MOBA, "cluster", "down", file, "head")
        process.wait(timeout=40)
    assert load_config(file=folder / "config.toml").learner.allreduce == "horovod"
    assert read_status(folder).state == "interrupted"
    assert [row["restart"] for row in read_metrics(folder) if row["kind"] == "start"] == [0, 1]

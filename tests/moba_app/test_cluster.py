"""The cluster file, and real runs on hosts made of network namespaces."""

import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from game_env.moba.setup import DATA
from moba_app.arena.match import evaluate
from moba_app.cluster import check as check_module
from moba_app.cluster.check import check_host
from moba_app.launch.cluster import init_cluster, load_cluster
from moba_app.launch.machine import on_cluster
from moba_app.launch.status import read_metrics, read_status
from moba_core.config import Config
from moba_core.errors import UserError
from moba_core.transport.keys import Key
from moba_core.transport.sockets import Server
from tests.command import ENDLESS, MOBA, latest_pid, wait_until
from tests.hosts import Hosts, needs_namespaces, run


def test_the_first_file_is_ready_to_use_and_never_replaced(tmp_path):
    file, key = init_cluster(tmp_path / "new" / "c.toml")
    cluster = load_cluster(file)
    assert all(cluster.own(host.name.upper()) == host for host in cluster.hosts)
    with pytest.raises(UserError, match="exist already"):
        init_cluster(file)
    assert load_cluster(file) == cluster and cluster.key.secret not in file.read_bytes()
    key.unlink()
    assert init_cluster(file) == [key] and load_cluster(file).key != cluster.key


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("learners = 1", "learners = 2\ngpus = [0, 0]", "two learners are on GPU 0"),
        ("learners = 1", "learners = 2\ngpus = [0]", "one of its gpus per learner"),
        ("learners = 1\nai_servers = 0", "ai_servers = 1", "needs a learner"),
        ("learners = 1", "learner = 1", "did you mean 'host.learners'"),
        ("port = 7500", "port = 7403", "two hosts use port 7403"),
        ('"player"', '"HEAD"', "two hosts are called 'head'"),
        ('"player"', '"a; rm"', "host.1.name: must be a short word"),
        ('"127.0.0.1"', '"127.0.0.1:7400"', "without a port"),
        ('# ssh = "me@head"', 'ssh = "-oProxyCommand=x"', "like user@machine"),
        ('"127.0.0.1" #', '"0.0.0.0" #', "the address that others reach it by"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, old, new, cause):
    file, _ = init_cluster(tmp_path / "c.toml")
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(UserError, match=cause):
        load_cluster(file).own("head")


def test_many_ai_servers_share_the_games_that_staleness_allows():
    games = [on_cluster(Config(), 1, servers).actor.games for servers in (1, 4, 8, 64)]
    assert games == [512, 128, 64, 16]


def test_a_check_names_another_version_and_a_missing_gpu(tmp_path, monkeypatch):
    file, _ = init_cluster(tmp_path / "c.toml")
    text = file.read_text().replace("learners = 1", "learners = 1\ngpus = [63]")
    Server(None, "tcp://127.0.0.1:26399", Key.new()).close()  # or both start the allow-list

    def check(port):
        """Each has its own ports, because the sockets of the one before linger."""
        file.write_text(text.replace("7400", str(port)).replace("7500", str(port + 10)))
        with ThreadPoolExecutor() as pool:
            return list(pool.map(partial(check_host, load_cluster(file)), ("head", "player")))

    (problem,), others = check(26400)
    assert "GPU" in problem and not others
    monkeypatch.setattr(check_module, "software", iter(("moba 1", "moba 2")).__next__)
    found = check(26500)
    assert all(re.search(r"runs moba ., and this host moba .", each) for (each,) in found)


@needs_namespaces
def test_a_check_passes_or_names_what_is_wrong(tmp_path):
    with Hosts(tmp_path) as hosts:
        checked = hosts.cluster("check")
        assert checked.returncode == 0 and checked.stdout.count("ready") == 4, checked

        files = {
            name: tmp_path / name / f".moba/{name}-7400/cluster.toml" for name in hosts.addresses
        }
        files["left"].with_suffix(".key").write_bytes(Key.new().secret)
        hosts.ip("switch", "link set right down")
        parts = [
            subprocess.Popen(
                [*hosts.inside(name), MOBA, "cluster", "check", files[name], name, "--wait", "16"],
                stdout=subprocess.PIPE,
                text=True,
            )
            for name in ("head", "left")
        ]
        head, left = (part.communicate(timeout=120)[0] for part in parts)
        assert "left: 10.77.0.3:7400 has another key" in head and parts[0].returncode == 1
        assert "right: nothing answers at 10.77.0.4:7400" in head and "head: " in left


@needs_namespaces
def test_four_hosts_train_through_losses_and_stop_with_a_checkpoint(tmp_path):
    hero = (
        (DATA / "heroes" / "warrior.toml").read_text().replace('name = "warrior"', 'name = "Ent"')
    )
    (tmp_path / "ent.toml").write_text(hero)
    folder = tmp_path / "head" / "run"

    def alive():
        hosts = read_status(folder).hosts or []
        return {h["name"] for h in hosts if h["roles"] and all(r["alive"] for r in h["roles"])}

    def trains_on():
        goal = read_status(folder).updates + 50
        wait_until(lambda: read_status(folder).updates > goal)

    with Hosts(tmp_path) as hosts:
        often = ("--set", "run.snapshot_samples=30000", "--hero", tmp_path / "ent.toml")
        started = hosts.cluster("up", *ENDLESS, *often, "--out", "run")
        assert started.returncode == 0 and "Training in run" in started.stdout, started
        wait_until(lambda: len(alive()) == 4)
        trains_on()
        for name, address in hosts.addresses.items():
            listening = run(*hosts.inside(name), "ss", "-Hltn").splitlines()
            assert {line.split()[3].rpartition(":")[0] for line in listening} == {address}

        for name in ("second", "left"):
            for process in hosts.processes(name):
                process.kill()
        wait_until(lambda: read_status(folder).bottleneck == "waiting for second")
        assert hosts.cluster("up").stdout.count("already running") == 2
        wait_until(lambda: len(alive()) == 4 and read_status(folder).restart >= 1)
        os.kill(latest_pid(hosts.logs("right") / "dispatch.log"), signal.SIGKILL)
        trains_on()

        assert hosts.cluster("down").returncode == 0
        wait_until(lambda: not any(map(hosts.processes, hosts.addresses)), 20)

    assert "the run has ended" in (hosts.logs("left").parents[1] / "left.log").read_text()
    status, rows = read_status(folder), read_metrics(folder)
    assert status.state == "interrupted" and int(Path(status.model).stem) == status.samples
    assert not status.skipped_updates and any(row["kind"] == "resumed" for row in rows)
    assert evaluate(folder, "random", games=2).games == 2
    secret = load_cluster(hosts.file).key.secret
    holders = {p.name for p in tmp_path.rglob("*") if p.is_file() and secret in p.read_bytes()}
    assert holders == {"cluster.key"}
    assert not list((tmp_path / "second").rglob("*.pt")) + list((tmp_path / "left").rglob("ent.*"))

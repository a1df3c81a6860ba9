"""A league's hosts, with stand-ins for their roles."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import Mock

import pytest

from game_env.moba.spec import SPEC
from moba_app.launch.cluster import init_cluster, load_cluster
from moba_app.launch.control import Job, NodeState
from moba_app.launch.coordinator import Coordinator
from moba_app.launch.member import join
from moba_app.launch.pipeline import ControlPort
from moba_app.launch.training import train
from moba_core.config import Config
from moba_core.errors import UserError

HOST = '[[host]]\nname = "{}"\naddress = "127.0.0.1"\nport = {}\nteam = {}\n{} = 1\n'


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def file(tmp_path):
    file, _ = init_cluster(tmp_path / "c.toml")
    hosts = [("a", 7400, 1, "learners"), ("b", free_port(), 2, "learners")]
    file.write_text("".join(HOST.format(*x) for x in [*hosts, ("c", free_port(), 2, "ai_servers")]))
    return file


def test_only_a_league_has_teams_and_each_is_led_from_the_head(file, tmp_path):
    with pytest.raises(UserError, match="only moba league train"):
        train(Config(), tmp_path / "run", cluster=load_cluster(file))
    file.write_text(file.read_text().replace("team = 2\nlearners", "team = 2\nai_servers"))
    with pytest.raises(UserError, match="'b' is the first of team 2"):
        load_cluster(file)


def test_a_host_stops_its_roles_between_turns_and_stays_until_the_end(file, tmp_path, monkeypatch):
    cluster, nodes, give_up = load_cluster(file), [], time.monotonic() + 60
    team = cluster.teams[2]

    def start(host, _key, launch, *_):
        nodes.append(Mock(state=lambda: NodeState(host=host, launch=launch), learning=False))
        return nodes[-1]

    monkeypatch.setattr("moba_app.launch.member.Node", start)
    port = ControlPort(team, lasting=True)
    with ThreadPoolExecutor(1) as thread:
        host = thread.submit(join, cluster, "c", tmp_path, str, lambda: time.monotonic() > give_up)
        with closing(port):
            for turn in (1, 2):
                job = Job(config=Config(), spec=SPEC, learning=team.learning)
                coordinator = Coordinator(job, 0, str)
                while len(nodes) < turn or "c" not in coordinator.nodes:
                    assert not host.done()
                    port.answer(coordinator)
                    time.sleep(0.05)
                coordinator.ended = True
                port.dismiss(coordinator)
                assert all(node.close.called for node in nodes) and not host.done()
        host.result(timeout=10)

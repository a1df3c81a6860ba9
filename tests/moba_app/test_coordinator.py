import pytest

from game_env.moba.spec import SPEC
from moba_app.launch.control import Failure, Job, NodeState, RoleState
from moba_app.launch.coordinator import FAN_OUT, Coordinator
from moba_app.launch.overview import bottleneck
from moba_core.config import Config
from moba_core.transport.addresses import Host

HEAD, SECOND = (Host(name=name, address=name, learners=1) for name in ("head", "second"))


def player(number):
    return Host(name=f"p{number}", address=f"p{number}", ai_servers=1)


class Scene:
    def __init__(self):
        job = Job(config=Config(), spec=SPEC, learning=(HEAD, SECOND))
        self.coordinator = Coordinator(job, 7, lambda _: None)

    def turn(self, *hosts, seconds=1, **state):
        """These hosts call in. Returns the restart that learners should run."""
        for host in hosts:
            self.coordinator.hear(NodeState(host=host, launch=self.coordinator.launch, **state))
        self.coordinator.turn(seconds)
        return self.orders(HEAD).restart

    def orders(self, host):
        return self.coordinator.orders(NodeState(host=host))


@pytest.fixture
def scene():
    scene = Scene()
    assert scene.turn(HEAD) is None and scene.coordinator.awaited == ["second"]
    assert scene.turn(HEAD, SECOND) == 7
    return scene


def test_learners_wait_for_a_silent_host_but_not_for_a_player(scene):
    scene.turn(player(1))
    assert [scene.turn(HEAD, SECOND, seconds=6) for _ in range(2)] == [7, 7]
    assert list(scene.coordinator.absent) == ["p1"]
    assert [scene.turn(HEAD, seconds=6) for _ in range(2)] == [None, None]
    assert scene.turn(HEAD, SECOND) == 8


def test_one_loss_is_one_restart_however_many_report_it(scene):
    assert [scene.turn(HEAD, SECOND, restart=7, learners="lost") for _ in range(3)] == [8] * 3


def test_only_losses_without_a_new_checkpoint_end_the_run(scene):
    for restart in range(7, 20):
        scene.coordinator.note({"kind": "snapshot", "samples": restart})
        assert scene.turn(HEAD, SECOND, restart=restart, learners="lost") == restart + 1
    for restart in range(20, 24):
        scene.coordinator.note({"kind": "snapshot", "samples": 19})  # saved again at each start
        scene.turn(SECOND, HEAD, restart=restart, learners="lost", loss="out of memory")
    orders = scene.orders(player(1))
    assert orders.ended and "host second: out of memory" in orders.failure.cause


def test_a_failure_lets_the_learners_save_first(scene):
    scene.turn(player(1), failure=Failure(cause="broken"))
    assert scene.coordinator.stopping and not scene.coordinator.ended
    scene.turn(HEAD, restart=7, learners="done")
    assert scene.coordinator.ended and scene.coordinator.failure.cause == "host p1: broken"


def test_a_learners_host_that_leaves_pauses_the_run(scene):
    scene.turn(SECOND, restart=7, learners="done", leaving=True)
    assert scene.turn(HEAD, restart=7, learners="done") is None and not scene.coordinator.ended
    assert scene.turn(SECOND) == 8


def test_strangers_may_play_but_not_learn(scene):
    def refusal(host, **changes):
        return scene.coordinator.refusal(NodeState(host=host.model_copy(update=changes)))

    scene.turn(player(1))
    assert not refusal(player(1)) and not refusal(player(2)) and not refusal(SECOND)
    assert "already called" in refusal(player(1), address="elsewhere")
    assert refusal(player(2), learners=1) and refusal(SECOND, port=9000) and refusal(HEAD)


def test_every_host_has_a_line_to_the_head_and_none_serves_many(scene):
    hosts = [SECOND, *map(player, range(64))]
    scene.turn(*hosts)
    scene.turn(*hosts[1:9], leaving=True)
    lines = [scene.orders(host).sources for host in [SECOND, *hosts[9:]]]
    assert all(line[-1] == HEAD.relay and len(line) <= 4 for line in lines)
    parents = [line[0] for line in lines]
    assert max(map(parents.count, parents)) == FAN_OUT
    assert not {host.relay for host in hosts[1:9]} & set(parents)


@pytest.mark.parametrize(
    ("starved", "dispatch", "playing", "advice"),
    [
        (0, 0, 1, "add learners"),
        (0.6, 0, 1, "add AI"),
        (0.6, 1, 0, "dispatch"),
        (0.6, 0, 0, "network"),
    ],
)
def test_the_bottleneck_is_named(starved, dispatch, playing, advice):
    figures = {
        "rl_learner": {"starved": starved},
        "dispatch": {"busy": dispatch},
        "ai_server": {"busy": playing},
    }
    roles = [
        RoleState(name=k, kind=k, alive=True, restarts=0, figures=x) for k, x in figures.items()
    ]
    assert advice in bottleneck([NodeState(host=player(1), roles=roles)])

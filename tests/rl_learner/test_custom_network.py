from pathlib import Path

import pytest

from game_env.moba.spec import SPEC
from moba_core.errors import UserError
from rl_learner.learner import Learner

EXAMPLE = Path(__file__).parents[2] / "examples" / "custom_network.py"
SOURCE = """
import torch
from rl_learner.network import Network

class Deeper(Network):
    def __init__(self, spec, config):
        super().__init__(spec, config)
        self.extra = torch.nn.Linear(config.lstm_width, config.lstm_width)
        self.unused = torch.nn.Linear(2, 2)
        self.join.requires_grad_(False)
        self.register_buffer("order", torch.randperm(config.lstm_width))

    def encode(self, inputs):
        x, keys = super().encode(inputs)
        return self.extra(x[:, self.order]).relu(), keys

class Noisy(Network):
    def encode(self, inputs):
        x, keys = super().encode(inputs)
        return torch.nn.functional.dropout(x, 0.1, self.training), keys

class Transposed(Network):
    def forward(self, inputs, state):
        output = super().forward(inputs, state)
        return output._replace(logits=[x.T for x in output.logits])

def plain(spec, config):
    return torch.nn.Linear(1, 1)
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    return tmp_path / "mine.py"


@pytest.mark.parametrize("name", ["Deeper", "GruPolicy"])
def test_the_actor_plays_the_users_network_as_it_learns(lab, mine, name):
    own = type(lab)(f"network.factory={mine if name == 'Deeper' else EXAMPLE}:{name}")
    learner = own.learner()
    assert type(learner.network).__name__ == name
    for _ in range(2):
        before = learner.network.value.weight.clone()
        metrics = learner.update(own.batch(learner, skip=1))
        assert abs(metrics["kl"]) < 1e-6 and not before.equal(learner.network.value.weight)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (":Noisy", "disagree"),
        (":Transposed", "have shapes"),
        (":plain", "must make an rl_learner.network.Policy"),
        (":Absent", "no function or class 'Absent'"),
        ("", "must look like module:name"),
    ],
)
def test_an_unfit_network_is_refused(lab, mine, name, message):
    with pytest.raises(UserError, match=f"network.factory: .*{message}"):
        Learner(SPEC, lab.config.changed(f"network.factory={mine}{name}"))

import sys

import numpy as np
import onnx
import psutil
import pytest
import torch
from onnx import numpy_helper

from ai_server.inference import Model
from game_env.moba.spec import SPEC
from moba_core.model_file import frame_inputs
from rl_learner.export import Exporter
from rl_learner.network import Network
from rl_learner.publisher import Release
from tests.parity import assert_same_outputs


@pytest.mark.parametrize("rows", [1, 256])
def test_200_recurrent_steps_agree_with_torch(lab, rows):
    learner = lab.learner()
    assert_same_outputs(learner, Model(lab.export(learner)), rows, 200)


def test_published_weights_are_the_learners_after_several_updates(lab):
    learner = lab.learner("actor.games=64", "actor.message_samples=8192")
    before = {name: x.clone() for name, x in learner.network.named_parameters()}
    batch = lab.batch(learner, skip=1)
    for _ in range(3):
        learner.update(batch)
    published = lab.export(learner)

    graph = onnx.load_from_string(published).graph
    stored = {x.name: numpy_helper.to_array(x) for x in graph.initializer}
    read = {name for node in graph.node for name in node.input}
    for name, weight in learner.network.named_parameters():
        assert not torch.equal(weight, before[name])
        assert np.array_equal(stored[f"weight.{name}"], weight.detach().numpy())
        assert f"weight.{name}" in read
    assert_same_outputs(learner, Model(published), 16, 100)


def test_a_graph_is_traced_once_per_shape_whatever_the_heroes(lab, monkeypatch):
    monkeypatch.setattr("rl_learner.export._trace", lambda _: pytest.fail("traced again"))
    learner = lab.learner()
    release = Release.of(learner, snapshot=False)
    again = Exporter(Network(SPEC.with_setup("other heroes"), learner.config.network))
    assert again.export(release.weights, release.info) == lab.export(learner)
    with pytest.raises(pytest.fail.Exception):
        Exporter(Network(SPEC, learner.config.changed("network.key_width=3").network))


def test_publishing_keeps_no_old_weights_in_memory(lab):
    learner, process = lab.learner(), psutil.Process()
    before = process.memory_info().rss
    published = sum(len(lab.export(learner)) for _ in range(1000))
    assert process.memory_info().rss - before < published / 10


def test_a_model_is_valid_onnx_and_names_no_local_path(lab):
    published = lab.export(lab.learner())
    onnx.checker.check_model(published, full_check=True)
    assert sys.prefix.encode() not in published and b".py" not in published


@pytest.mark.parametrize("temperature", [0.5, 2.0])
def test_actions_are_drawn_from_the_masked_boltzmann_distribution(lab, rng, temperature):
    learner, count = lab.learner(), 20_000
    frame = lab.batch(learner)["frames"][0, :1]
    frame["masks"]["button"] = [1, 1, 0, 1, 0, 0, 1, 1]
    model = Model(lab.export(learner))
    drawn = model.decide(frame.repeat(count), model.initial_state(count), temperature, rng).actions

    inputs = {name: torch.from_numpy(x.copy()) for name, x in frame_inputs(SPEC, frame).items()}
    logits = learner.network(inputs, torch.zeros(1, 64)).logits[0][:, 0].detach().numpy()
    odds = np.exp(logits / temperature) * frame["masks"]["button"][0]
    shares = np.bincount(drawn[:, 0], minlength=8) / count
    assert shares == pytest.approx(odds / odds.sum(), abs=0.015)
    assert not shares[odds == 0].any()


@pytest.mark.parametrize("noise", [0.0, np.nextafter(np.float32(1), np.float32(0))])
def test_extreme_noise_never_picks_a_masked_choice(lab, noise):
    class Extreme:
        def random(self, shape, dtype):
            values = np.full(shape, 0.5, dtype)
            values[:, 1] = noise
            return values

    learner = lab.learner()
    frames = lab.batch(learner)["frames"][0, :2]
    frames["masks"]["button"] = [[0, 1, 0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0, 0, 0]]
    model = Model(lab.export(learner))
    assert model.decide(frames, model.initial_state(2), 1, Extreme()).actions[:, 0].tolist() == [
        1,
        0,
    ]

import numpy as np
import pytest

from ai_server.inference import Model
from moba_core.run_folder import RunFolder
from rl_learner.publisher import Publisher, Release
from rl_learner.quantise import with_int8_lstm


def test_the_int8_lstm_stays_near_the_exact_one_for_200_steps(lab):
    learner = lab.learner()
    frames = lab.batch(learner)["frames"]
    exact = lab.export(learner)
    models = [Model(exact), Model(with_int8_lstm(exact))]
    states = [model.initial_state(len(frames)) for model in models]
    for step in range(200):
        a, b = (
            model.decide(frames[:, step % 16], state, 1, np.random.default_rng(step))
            for model, state in zip(models, states, strict=True)
        )
        states = [a.state, b.state]
        same = (a.actions == b.actions).all(axis=1)
        assert np.abs(a.log_probs - b.log_probs)[same].max() < 0.05
    assert 0 < np.abs(a.state - b.state).mean() < 0.01


@pytest.mark.parametrize("precision", ["fp32", "bf16", "auto"])
def test_saved_models_are_exact_and_all_but_an_fp32_run_play_in_int8(lab, tmp_path, precision):
    learner, folder = lab.learner(f"learner.precision={precision}"), RunFolder(tmp_path)
    for path in (folder.model(0), folder.checkpoint(0)):
        path.parent.mkdir()
    publisher, release = Publisher(learner, folder, lambda _: 0), Release.of(learner, True)
    played = publisher.shelf.get(publisher.publish(release).latest)
    saved = folder.model(0).read_bytes()
    assert saved == lab.exporter.export(release.weights, release.info)
    assert played == (saved if precision == "fp32" else with_int8_lstm(saved))

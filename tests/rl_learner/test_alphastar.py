"""The switches that come from AlphaStar, and starting from a model."""

import numpy as np
import onnx
import pytest
import torch

from ai_server.inference import Model
from game_env.moba.game import training_games
from game_env.moba.schema import ROLES
from game_env.moba.spec import NAMED_FRAME, SPEC
from game_env.moba.state import MOVE, WAIT
from moba_core.errors import UserError
from moba_core.model_file import frame_inputs
from moba_core.rollout import opaque
from rl_learner.export import load_weights
from rl_learner.learner import Learner
from tests.conftest import Lab
from tests.parity import assert_same_outputs

PARTS = (
    "network.transformer_layers=1",
    "network.autoregressive=true",
    "network.central_critic=true",
)


@pytest.fixture(scope="module")
def whole():
    return Lab(*PARTS, "learner.vtrace=true", "learner.self_imitation=0.5")


@pytest.fixture(scope="module")
def samples(whole):
    return whole.batch(whole.learner(), skip=12)


def copy(batch):
    return opaque(batch).copy().view(batch.dtype)


def woken(learner):
    """Added parts start at zero, where they would show no fault."""
    for weight in learner.parameters:
        if weight.ndim == 2 and not weight.any():
            weight.data.normal_(0, 0.3, generator=torch.Generator(weight.device).manual_seed(0))
    return learner


def choices(learner, frames, *actions):
    inputs = {name: torch.from_numpy(x.copy()) for name, x in frame_inputs(SPEC, frames).items()}
    output = learner.network(inputs, torch.zeros(len(frames), 64))
    picked = torch.tensor([*actions, *[0] * 6])[:, None].expand(-1, len(frames))
    made = learner.network.choose(output, inputs, torch.ones(1), lambda head, _: picked[head])
    return [choice.log_probs for choice in made]


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_every_weight_learns_from_ratios_of_one(whole, device, precision):
    many = "actor.games=64", "actor.message_samples=4096", "learner.clip=0.1"
    learner = woken(whole.learner(f"learner.precision={precision}", *many, device=device))
    assert learner.update(whole.batch(learner, skip=1))["clipped"] == 0
    idle = [name for name, x in learner.network.named_parameters() if not x.grad.any()]
    assert idle == ["autoregression.embeddings.2"]  # a move reads no head after move_y


def test_the_model_plays_as_the_network_does_and_holds_no_critic(whole):
    learner = woken(whole.learner())
    exported = whole.export(learner)
    assert_same_outputs(learner, Model(exported), 16, 100)
    names = [x.name for x in onnx.load_from_string(exported).graph.initializer]
    assert any("transformer" in name for name in names) and "critic" not in str(names)


def test_a_head_sees_the_earlier_choices_that_were_used(whole, samples):
    learner, frames = woken(whole.learner()), samples["frames"][:, 0]
    left, right = (choices(learner, frames, MOVE, x) for x in (0, 4))
    assert torch.equal(left[1], right[1]) and not torch.allclose(left[2], right[2], atol=1e-3)
    left, right = (choices(learner, frames, WAIT, x) for x in (0, 4))
    assert torch.equal(torch.cat(left), torch.cat(right))


def test_the_transformer_lets_one_unit_change_anothers_key_and_skips_empty_rows(whole, samples):
    network, frames = woken(whole.learner()).network, copy(samples)["frames"][:, 0]

    def added():
        seen = frame_inputs(SPEC, frames)
        return network.transformer({name: torch.from_numpy(x.copy()) for name, x in seen.items()})

    frames["observation"]["threats"] = 0
    before = added()
    frames["observation"]["threats"][..., 1:] = 9  # still absent
    assert torch.equal(added()["hero"], before["hero"]) and not added()["threats"].any()
    frames["observation"]["threats"][..., 0] = 1
    assert not torch.allclose(added()["hero"], before["hero"], atol=1e-3)


def test_the_critic_sees_the_enemys_frames_and_the_policy_does_not(whole, samples):
    batch = whole.actor(whole.learner("actor.step_limit=5")).play()  # both seats, game by game
    own, enemy = opaque(batch["frames"]), opaque(batch["enemy_frames"])
    assert np.array_equal(enemy, own[np.arange(len(batch)) ^ 1]) and (enemy != own).any()

    blind = copy(samples)
    blind["enemy_frames"] = samples["frames"]
    a, b = (whole.learner().loss(copy(x))[1] for x in (samples, blind))
    assert torch.equal(a["entropy"], b["entropy"]) and a["value_loss"] != b["value_loss"]


def test_vtrace_matters_only_for_old_samples_and_self_imitation_only_for_the_policy(lab):
    batch = lab.batch(lab.learner())

    def losses(*settings):
        sums = lab.learner(*settings).loss(copy(batch))[1]
        return sums["policy_loss"].item(), sums["value_loss"].item()

    assert losses("learner.vtrace=true") == pytest.approx(losses(), rel=1e-3, abs=0.01)
    batch["log_probs"] += 0.5
    (policy, value), upgoing = losses(), losses("learner.self_imitation=1")
    assert losses("learner.vtrace=true")[1] < 0.8 * value
    assert upgoing[0] != pytest.approx(policy, rel=1e-3) and upgoing[1] == value


def test_parts_added_to_a_model_leave_its_play_unchanged(lab, whole, samples):
    seed, grown = lab.learner("run.seed=9"), whole.learner()
    load_weights(grown.network, lab.export(seed))
    frames = samples["frames"][:, 0]
    torch.testing.assert_close(choices(grown, frames, MOVE, 1), choices(seed, frames, MOVE, 1))
    for other in (lab.learner("network.key_width=3"), seed):
        with pytest.raises(UserError, match="another network"):
            load_weights(other.network, whole.export(grown))


def test_each_hero_learns_from_the_teacher_that_knows_it(lab):
    def teacher(hero, button):
        config = lab.config.changed(f"game.hero={hero}")
        learner = Learner(training_games(config).spec, config)
        learner.network.labels.bias.data[button] = 30
        return lab.export(learner)

    heroes = 'game.hero=["mage", "warrior", "assassin"]'
    settings = "learner.teachers=any", "learner.distillation=10", "learner.learning_rate=0.03"
    pupil = Learner(lab.spec, lab.config.changed(heroes, *settings))
    actor = lab.actor(pupil)
    actor.adopt(lab.catalog(pupil, teachers=[teacher("mage", WAIT), teacher("warrior", MOVE)]))
    batch = actor.play()
    named = batch["frames"][:, 0].copy().view(NAMED_FRAME)
    role = np.array(ROLES)[named["state"]["role"].argmax(1)]
    assert np.array_equal(batch["advised"][:, 0], role != "assassin")
    for _ in range(20):
        pupil.update(copy(batch))
    favourite = choices(pupil, batch["frames"][:, 0])[0].argmax(0).numpy()
    assert set(favourite[role == "mage"]) == {WAIT} and set(favourite[role == "warrior"]) == {MOVE}

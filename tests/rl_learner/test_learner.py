import numpy as np
import pytest
import torch

from game_env.moba.spec import SPEC
from game_env.moba.state import MOVE
from moba_core.errors import RunError
from moba_core.model_file import frame_inputs
from moba_core.rollout import Ending, opaque
from rl_learner.checkpoint import checkpoint_bytes, restore
from rl_learner.publisher import Release


def weights(learner):
    return torch.cat([p.detach().flatten() for p in learner.parameters])


def loss_and_gradient(learner, batch):
    loss, _ = learner.loss(copy(batch))
    return loss.item(), torch.cat(
        [g.flatten() for g in torch.autograd.grad(loss, learner.parameters)]
    )


def copy(batch):
    return opaque(batch).copy().view(batch.dtype)


@pytest.fixture(scope="module")
def samples(lab):
    return lab.batch(lab.learner())


@pytest.fixture
def batch(samples):
    return copy(samples)


@pytest.mark.parametrize("temperature", [0.3, 1.0, 2.5])
@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("bf16", 0.1), ("auto", 0.1)])
def test_fresh_samples_have_ratio_one(lab, device, temperature, precision, tolerance):
    """With the clip range set to the tolerance, not one ratio may be clipped."""
    learner = lab.learner(
        f"actor.temperature={temperature}",
        f"learner.precision={precision}",
        f"learner.clip={tolerance}",
        device=device,
    )
    metrics = learner.update(lab.batch(learner))
    assert metrics["clipped"] == 0
    assert metrics["lag"] == 0


def test_the_dual_clip_setting_changes_the_update_on_stale_samples(lab, batch):
    dual, plain = (lab.learner("run.seed=7", f"learner.dual_clip={c}") for c in ("3", "false"))
    for learner in (dual, plain):  # far from the weights that played
        learner.network.labels.weight.data *= 5
    assert torch.equal(weights(dual), weights(plain))
    assert dual.update(copy(batch))["floored"] > 0
    assert plain.update(copy(batch))["floored"] == 0
    assert not torch.allclose(weights(dual), weights(plain), atol=1e-5)


def test_the_floor_fires_on_the_tail_of_negative_advantages(lab, batch):
    batch["log_probs"][..., 1] -= 2  # every ratio of move_x is now 7.4
    metrics = lab.learner().update(batch)
    assert {h.name for h in SPEC.heads if metrics[f"floored/{h.name}"]} == {"move_x"}
    assert metrics["floored/move_x"] == 1
    assert 0 == metrics["above/10"] < metrics["above/3"] == metrics["floored"] < 0.5


def test_gradients_are_clipped_unless_that_is_off(lab, batch):
    for limit in ("1e-3", "false"):
        learner = lab.learner(f"learner.max_gradient_norm={limit}")
        norm = learner.update(copy(batch))["gradient_norm"]
        left = torch.cat([p.grad.flatten() for p in learner.parameters]).norm().item()
        assert norm > 0.01 and left == pytest.approx(norm if limit == "false" else 1e-3, rel=1e-3)


def test_a_head_with_every_choice_masked_adds_nothing(lab, batch):
    batch["frames"]["masks"]["move_x"] = False
    learner = lab.learner()
    loss, gradient = loss_and_gradient(learner, batch)
    assert np.isfinite(loss) and gradient.isfinite().all()
    batch["actions"][..., 1], batch["log_probs"][..., 1] = 0, -30
    assert loss_and_gradient(learner, batch)[0] == loss
    assert learner.update(batch)["entropy/move_x"] == 0
    assert not learner.network.labels.weight.grad[8:13].any()


def test_only_the_heads_that_a_button_uses_count(lab, batch):
    learner = lab.learner()
    before = loss_and_gradient(learner, batch)
    moving = batch["actions"][..., 0] == MOVE
    batch["log_probs"][moving, 3:] -= 1
    after = loss_and_gradient(learner, batch)
    assert after[0] == before[0] and torch.equal(after[1], before[1])
    batch["log_probs"][moving, 1] -= 1
    assert loss_and_gradient(learner, batch)[0] != before[0]


@pytest.mark.parametrize("fault", ["reward", "gradient"])
def test_a_nan_skips_the_update_and_is_counted(lab, batch, fault):
    learner = lab.learner()
    before = weights(learner)
    bad = copy(batch)
    hook = learner.parameters[0].register_hook(lambda g: g * np.nan if fault == "gradient" else g)
    if fault == "reward":
        bad["rewards"][3, 2] = np.nan
    assert learner.update(bad) is None
    assert (learner.skipped, learner.samples, learner.version.update) == (1, 0, 0)
    assert torch.equal(weights(learner), before)
    hook.remove()
    assert learner.update(batch) and weights(learner).isfinite().all()


@pytest.mark.parametrize("snapshot", [False, True])
def test_non_finite_weights_are_never_published_or_saved(lab, snapshot):
    learner = lab.learner()
    learner.parameters[3].data.view(-1)[0] = torch.inf
    with pytest.raises(RunError, match="finite"):
        Release.of(learner, snapshot)


@pytest.mark.parametrize("ending", [Ending.TERMINATED, Ending.TRUNCATED])
def test_garbage_in_the_padding_changes_nothing(lab, batch, rng, ending):
    short = np.flatnonzero(batch["ending"] != Ending.CONTINUES)[::2]
    batch["length"][short], batch["ending"][short] = 5, ending
    learner = lab.learner()
    loss, gradient = loss_and_gradient(learner, batch)
    for index in short:
        for name, first in [("frames", 6), *((name, 5) for name in learner.layout.step_fields)]:
            padding = batch[name][index, first:].view(np.uint8)
            padding[...] = rng.integers(256, size=padding.shape)
        batch["rewards"][index, 5] = batch["log_probs"][index, 6] = np.nan
    again = loss_and_gradient(learner, batch)
    assert again[0] == loss and torch.equal(again[1], gradient)
    learner.update(batch)
    assert learner.samples == batch["length"].sum() < 16 * len(batch)


@pytest.mark.parametrize(
    ("ending", "bootstraps"),
    [(Ending.TRUNCATED, True), (Ending.CUT, True), (Ending.TERMINATED, False)],
)
def test_only_a_real_ending_is_worth_zero(lab, batch, ending, bootstraps):
    learner = lab.learner("learner.discount=0.5")
    learner.network.value.weight.data[:], learner.network.value.bias.data[:] = 0, 4
    one = batch[:1]
    one["length"], one["ending"], one["rewards"] = 1, ending, 1
    target = 1 + 0.5 * 4 * bootstraps
    assert learner.update(one)["value_loss"] == pytest.approx((4 - target) ** 2)


@pytest.mark.parametrize("length", [5, 16])
@pytest.mark.parametrize("ending", [Ending.TRUNCATED, Ending.CUT])
def test_the_bootstrap_reads_the_last_observation(lab, batch, length, ending):
    learner, one = lab.learner(), batch[batch["length"] == 16][:1]
    one["length"], one["ending"] = length, ending
    before = loss_and_gradient(learner, one)[0]
    one["frames"]["observation"]["state"][0, length] += 9
    assert loss_and_gradient(learner, one)[0] != before


def test_next_values_are_those_of_an_unroll_over_the_last_frame_too(lab, batch, monkeypatch):
    learner, found = lab.learner(), []
    monkeypatch.setattr(
        "rl_learner.objective.generalised_advantage",
        lambda rewards, values, *_: found.append(values) or np.zeros(rewards.shape, np.float32),
    )
    learner.loss(batch)
    frames = frame_inputs(SPEC, copy(batch["frames"].T).ravel())
    inputs = {name: torch.from_numpy(x) for name, x in frames.items()}
    expected = learner.network(inputs, torch.from_numpy(batch["state"]).float()).value.detach()
    read = batch["length"], np.arange(len(batch))
    assert set(batch["ending"]) == {Ending.CONTINUES, Ending.CUT}
    assert found[0][read] == pytest.approx(expected.view(17, -1).numpy()[read], abs=1e-3)


def test_a_dead_heros_steps_train_the_value_and_memory_but_not_the_policy(lab, batch):
    batch["frames"]["can_act"] = False
    learner = lab.learner()
    learner.update(batch)
    network = learner.network
    assert not network.labels.weight.grad.any()
    assert network.value.weight.grad.any() and network.lstm.weight_hh_l0.grad.any()


def test_the_rewards_scale_does_not_shift_the_balance_of_the_losses(lab, batch, rng):
    gradients = []
    batch["rewards"] = rng.normal(size=batch["rewards"].shape)
    for scale in (1, 10):
        learner, scaled = lab.learner(), copy(batch)
        learner.network.value.weight.data[:] = 0
        scaled["rewards"] *= scale
        gradients.append(loss_and_gradient(learner, scaled)[1])
    assert (gradients[0] - gradients[1]).norm() < 1e-3 * gradients[0].norm()


def test_reused_samples_count_once(lab, batch):
    learner = lab.learner()
    learner.update(batch, np.arange(len(batch)) < 3)
    assert learner.samples == batch["length"][:3].sum()


def test_a_checkpoint_carries_on_exactly(lab, device, batch, tmp_path):
    first, second = lab.learner(device=device), lab.learner("run.seed=9", device=device)
    first.update(batch)
    (tmp_path / "c.pt").write_bytes(checkpoint_bytes(first))
    restore(second, (tmp_path / "c.pt").read_bytes())
    first.update(batch)
    second.update(batch)
    assert torch.equal(weights(first), weights(second))
    assert (second.samples, second.version) == (first.samples, first.version)


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("bf16", 0.05)])
def test_every_device_and_precision_finds_the_same_gradient(
    lab, device, batch, precision, tolerance
):
    expected = loss_and_gradient(lab.learner(), batch)[1]
    learner = lab.learner(f"learner.precision={precision}", device=device)
    found = loss_and_gradient(learner, batch)[1]
    assert (found.cpu() - expected).norm() < tolerance * expected.norm()


def test_a_large_summed_gradient_does_not_overflow_in_bf16(lab, device, batch):
    batch["rewards"] = 1e4  # as large a sum as a batch of millions of ordinary rewards gives
    assert lab.learner("learner.precision=bf16", device=device).update(batch)


def test_every_weight_gets_a_gradient(lab):
    learner = lab.learner("actor.games=64", "actor.message_samples=8192")
    learner.update(lab.batch(learner, skip=1))
    assert [name for name, p in learner.network.named_parameters() if not p.grad.any()] == []
    assert len(learner.network.encoders) == len(SPEC.fields)

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from moba_core.rollout import Ending
from rl_learner.losses import generalised_advantage, ppo_objective


def test_the_objective_at_ratio_ten():
    ratio, advantage = torch.tensor([10.0, 10.0]), torch.tensor([1.0, -1.0])
    assert ppo_objective(ratio, advantage, 0.2, 3.0).tolist() == pytest.approx([1.2, -3])
    assert ppo_objective(ratio, advantage, 0.2, None).tolist() == pytest.approx([1.2, -10])


@given(st.floats(0, 50), st.floats(-9, 9))
def test_the_objective_is_the_papers_formula(r, a):
    plain = min(r * a, min(max(r, 0.8), 1.2) * a)
    ratio, advantage = (torch.tensor(x, dtype=torch.float64) for x in (r, a))
    assert ppo_objective(ratio, advantage, 0.2, None).item() == pytest.approx(plain)
    dual = max(plain, 3 * a) if a < 0 else plain
    assert ppo_objective(ratio, advantage, 0.2, 3).item() == pytest.approx(dual)


def test_the_floor_stops_the_gradient():
    ratio = torch.tensor([2.0, 4.0], requires_grad=True)
    ppo_objective(ratio, torch.tensor(-1.0), 0.2, 3).sum().backward()
    assert ratio.grad.tolist() == [-1, 0]


def test_a_floor_of_one_or_less_is_refused():
    with pytest.raises(ValueError, match="above 1"):
        ppo_objective(torch.ones(1), torch.ones(1), 0.2, 1.0)


def slow_advantages(rewards, values, terminated, discount, gae_lambda):
    values = [*values[:-1], 0 if terminated else values[-1]]
    errors = [r + discount * values[t + 1] - values[t] for t, r in enumerate(rewards)]
    return [
        sum((discount * gae_lambda) ** k * error for k, error in enumerate(errors[t:]))
        for t in range(len(rewards))
    ]


ROLLOUT = st.tuples(
    st.integers(1, 14), st.sampled_from([Ending.CUT, Ending.TRUNCATED, Ending.TERMINATED])
)


@given(st.lists(ROLLOUT, min_size=1, max_size=5), st.floats(0, 1), st.floats(0, 1))
def test_advantages_match_the_definition_across_sequences(rollouts, discount, gae_lambda):
    rng, steps = np.random.default_rng(0), 4
    sequences, expected = [], []
    for length, ending in rollouts:
        rewards, values = rng.normal(size=length), rng.normal(size=length + 1)
        expected += slow_advantages(
            rewards, values, ending == Ending.TERMINATED, discount, gae_lambda
        )
        for start in range(0, length, steps):
            n = min(steps, length - start)
            padding = np.full(steps - n, np.nan)
            sequences.append(
                (
                    [*rewards[start : start + n], *padding],
                    [*values[start : start + n + 1], *padding],
                    n,
                    ending if start + n == length else Ending.CONTINUES,
                )
            )
    rewards, values, lengths, endings = (np.array(x) for x in zip(*sequences, strict=True))
    got = generalised_advantage(rewards.T, values.T, lengths, endings, discount, gae_lambda).T
    in_use = np.arange(steps) < lengths[:, None]
    assert got[in_use] == pytest.approx(expected, abs=1e-5)
    assert not got[~in_use].any()


@pytest.mark.parametrize("last_length", [16, 3])
def test_a_reward_on_the_very_last_step_reaches_every_advantage(last_length):
    rewards = np.zeros((16, 2))
    rewards[last_length - 1, 1] = 1
    lengths, endings = np.array([16, last_length]), np.array([Ending.CONTINUES, Ending.TERMINATED])
    got = generalised_advantage(rewards, np.zeros((17, 2)), lengths, endings, 1.0, 1.0)
    assert got.T.ravel()[: 16 + last_length].tolist() == [1] * (16 + last_length)

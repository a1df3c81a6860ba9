import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from moba_core.rollout import Ending
from rl_learner.losses import generalised_advantage, ppo_objective, upgoing_advantage, vtrace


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


def slow_advantages(r, v, ratios, discount, gae_lambda):
    errors = r + discount * v[1:] - v[:-1]
    return [
        sum((discount * gae_lambda) ** k * error for k, error in enumerate(errors[t:]))
        for t in range(len(r))
    ]


def slow_vtrace(r, v, ratios, discount, gae_lambda):
    """Equation 1 of IMPALA, with the lambda of its remark 2."""
    cut, end = np.minimum(ratios, 1), len(r)

    def term(s, t):
        trace = discount ** (t - s) * np.prod(gae_lambda * cut[s:t])
        return trace * cut[t] * (r[t] + discount * v[t + 1] - v[t])

    targets = np.array([v[s] + sum(term(s, t) for t in range(s, end)) for s in range(end + 1)])
    following = gae_lambda * targets[1:] + (1 - gae_lambda) * v[1:]
    return np.stack([(targets - v)[:-1], r + discount * following - v[:-1]])


def slow_upgoing(r, v, ratios, discount, gae_lambda):
    def upgoing_return(t):
        goes_up = t + 1 < len(r) and r[t + 1] + discount * v[t + 2] >= v[t + 1]
        return r[t] + discount * (upgoing_return(t + 1) if goes_up else v[t + 1])

    return [upgoing_return(t) - v[t] for t in range(len(r))]


ROLLOUT = st.tuples(
    st.integers(1, 14), st.sampled_from([Ending.CUT, Ending.TRUNCATED, Ending.TERMINATED])
)


@pytest.mark.parametrize(
    ("slow", "fast"),
    [
        (slow_advantages, lambda *x: generalised_advantage(*x[:-1])),
        (slow_vtrace, vtrace),
        (slow_upgoing, lambda *x: upgoing_advantage(*x[:-2])),
    ],
)
@given(st.lists(ROLLOUT, min_size=1, max_size=5), st.floats(0, 1), st.floats(0, 1))
def test_advantages_match_the_definition_across_sequences(
    slow, fast, rollouts, discount, gae_lambda
):
    rng, steps = np.random.default_rng(0), 4
    sequences, expected = [], []
    for length, ending in rollouts:
        rewards, values = rng.normal(size=length), rng.normal(size=length + 1)
        ratios, last = rng.lognormal(size=length), values[-1] * (ending != Ending.TERMINATED)
        expected.append(slow(rewards, np.append(values[:-1], last), ratios, discount, gae_lambda))
        for start in range(0, length, steps):
            n = min(steps, length - start)
            padding = np.full(steps - n, np.nan)
            sequences.append(
                (
                    [*rewards[start : start + n], *padding],
                    [*values[start : start + n + 1], *padding],
                    [*ratios[start : start + n], *np.ones(steps - n)],
                    n,
                    ending if start + n == length else Ending.CONTINUES,
                )
            )
    rewards, values, ratios, lengths, endings = map(np.array, zip(*sequences, strict=True))
    got = fast(rewards.T, values.T, lengths, endings, discount, gae_lambda, ratios.T)
    got, in_use = np.swapaxes(got, -1, -2), np.arange(steps) < lengths[:, None]
    assert got[..., in_use] == pytest.approx(np.concatenate(expected, axis=-1), abs=1e-5)
    assert not got[..., ~in_use].any()


@pytest.mark.parametrize("last_length", [16, 3])
def test_a_reward_on_the_very_last_step_reaches_every_advantage(last_length):
    rewards = np.zeros((16, 2))
    rewards[last_length - 1, 1] = 1
    lengths, endings = np.array([16, last_length]), np.array([Ending.CONTINUES, Ending.TERMINATED])
    got = generalised_advantage(rewards, np.zeros((17, 2)), lengths, endings, 1.0, 1.0)
    assert got.T.ravel()[: 16 + last_length].tolist() == [1] * (16 + last_length)

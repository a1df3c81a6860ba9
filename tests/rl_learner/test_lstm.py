import pytest
import torch

from rl_learner.network.lstm import unroll


def outputs_and_gradients(function, lstm, inputs):
    outputs, cell = function(lstm, *inputs)
    loss = outputs.sin().sum() + cell.cos().sum()
    return [outputs, cell, *torch.autograd.grad(loss, [*inputs, *lstm.parameters()])]


def torchs_own(lstm, steps, hidden, cell):
    outputs, (_, cell) = lstm(steps, (hidden[None], cell[None]))
    return outputs, cell[0]


@pytest.mark.parametrize("spread", [1e-3, 1, 30])
@pytest.mark.parametrize(("time", "batch", "features", "width"), [(1, 1, 1, 1), (16, 9, 20, 37)])
def test_the_compiled_lstm_is_torchs_with_every_gradient(time, batch, features, width, spread):
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(features, width)
    shapes = (time, batch, features), (batch, width), (batch, width)
    inputs = [(spread * torch.randn(shape)).requires_grad_() for shape in shapes]
    found, expected = (outputs_and_gradients(f, lstm, inputs) for f in (unroll, torchs_own))
    for a, b in zip(found, expected, strict=True):
        assert (a - b).abs().max() <= 1e-4 * b.abs().max() + 1e-5 * spread


def test_a_nan_is_not_swallowed():
    steps, state = torch.full((2, 3, 16), torch.nan), torch.zeros(3, 16)
    assert unroll(torch.nn.LSTM(16, 16), steps, state, state)[0].isnan().all()

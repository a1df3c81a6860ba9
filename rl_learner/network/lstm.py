"""torch's LSTM, unrolled faster on a CPU in fp32.

A step is matrix products and one compiled pass over their result, forwards and backwards. Half of
the products do not wait for the step before, so a second thread makes them.
"""

from typing import Any, cast

import numba
import numpy as np
import torch
from numpy import float32
from torch import Tensor, nn

from rl_learner.second_thread import second_thread

_compiled = cast(Any, numba.njit)(
    cache=True, nogil=True, error_model="numpy", fastmath={"contract"}, forceinline=True, _nrt=False
)
_WEIGHTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
_ONE, _HALF = float32(1), float32(0.5)
# A minimax fit of tanh(x) / x on [-8, 8]: numerator and denominator in x * x, highest power first.
_ABOVE = tuple(np.array([1.52091023e-8, 2.18796482e-5, 0.00357069485, 0.134437402, 1], float32))
_BELOW = tuple(np.array([8.5138471e-7, 0.000340980936, 0.0261610145, 0.46777068, 1], float32))


def weights_of(lstm: nn.LSTM) -> list[Tensor]:
    return [getattr(lstm, f"{name}_l0") for name in _WEIGHTS]


def unroll(lstm: nn.LSTM, steps: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """Every step's output [time, batch, width], and the last cell state."""
    if steps.is_cpu and steps.dtype == torch.float32:
        weight_ih, weight_hh, bias_ih, bias_hh = weights_of(lstm)
        return _Unroll.apply(steps, hidden, cell, weight_ih, weight_hh, bias_ih + bias_hh)
    start = hidden[None].contiguous(), cell[None].contiguous()
    # CUDA's autocast would take fp16 here, which a large batch's summed gradient overflows.
    with torch.autocast("cuda", enabled=False):
        outputs, (_, cell) = lstm(steps.float() if steps.is_cuda else steps, start)
    return outputs, cell[0]


class _Unroll(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        steps: Tensor,
        hidden: Tensor,
        cell: Tensor,
        weight_ih: Tensor,
        weight_hh: Tensor,
        bias: Tensor,
    ) -> tuple[Tensor, Tensor]:
        time, batch, width = len(steps), *hidden.shape
        gates = torch.empty(time, batch, 4 * width)
        hiddens, cells = (torch.empty(time + 1, batch, width) for _ in range(2))
        hiddens[0], cells[0] = hidden, cell
        from_input, from_hidden = weight_ih.T.contiguous(), weight_hh.T.contiguous()
        g, c, h, b = gates.numpy(), cells.numpy(), hiddens.numpy(), bias.detach().numpy()
        begun = second_thread().map(lambda x, out: torch.mm(x, from_input, out=out), steps, gates)
        for t, gate in enumerate(begun):
            gate.addmm_(hiddens[t], from_hidden)
            _advance(g[t], b, c[t], c[t + 1], h[t + 1])
        ctx.save_for_backward(steps, hiddens, gates, cells, weight_ih, weight_hh)
        return hiddens[1:], cells[-1]

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor, d_cell: Tensor) -> tuple[Tensor, ...]:
        steps, hiddens, gates, cells, weight_ih, weight_hh = ctx.saved_tensors
        d_steps, d_gates = torch.empty_like(steps), torch.empty_like(gates)
        d_ih, d_hh = torch.zeros_like(weight_ih), torch.zeros_like(weight_hh)
        d_hidden, d_bias = torch.zeros_like(d_cell), torch.zeros(len(weight_hh))
        d_cell = d_cell.clone(memory_format=torch.contiguous_format)
        g, c, d_o, d_g = (x.numpy() for x in (gates, cells, d_outputs.contiguous(), d_gates))
        d_h, d_c, d_b = d_hidden.numpy(), d_cell.numpy(), d_bias.numpy()
        sums = []
        for t in reversed(range(len(gates))):
            _retreat(g[t], c[t], c[t + 1], d_o[t], d_h, d_c, d_g[t], d_b)
            sums.append(second_thread().submit(d_ih.addmm_, d_gates[t].T, steps[t]))
            sums.append(second_thread().submit(d_hh.addmm_, d_gates[t].T, hiddens[t]))
            torch.mm(d_gates[t], weight_hh, out=d_hidden)
            torch.mm(d_gates[t], weight_ih, out=d_steps[t])
        for each in sums:
            each.result()
        return d_steps, d_hidden, d_cell, d_ih, d_hh, d_bias


@_compiled
def _tanh(x: float32) -> float32:
    """Within 1e-6. Unlike the C library's, it vectorises."""
    x = min(max(x, float32(-8)), float32(8))
    above, below = _ABOVE[0], _BELOW[0]
    for power in range(1, len(_ABOVE)):
        above, below = above * (x * x) + _ABOVE[power], below * (x * x) + _BELOW[power]
    return x * above / below


@_compiled
def _sigmoid(x: float32) -> float32:
    return _HALF * _tanh(_HALF * x) + _HALF


@_compiled
def _advance(
    gates: np.ndarray, bias: np.ndarray, before: np.ndarray, after: np.ndarray, hidden: np.ndarray
) -> None:
    """Activate the gates in place, and write the next cell state and hidden state."""
    width = before.shape[1]
    bias = bias.reshape(4, width)
    for row in range(len(gates)):
        gate = gates[row].reshape(4, width)
        for k in (0, 1, 3):
            for n in range(width):
                gate[k, n] = _sigmoid(gate[k, n] + bias[k, n])
        for n in range(width):
            gate[2, n] = _tanh(gate[2, n] + bias[2, n])
        for n in range(width):
            after[row, n] = gate[1, n] * before[row, n] + gate[0, n] * gate[2, n]
        for n in range(width):
            hidden[row, n] = gate[3, n] * _tanh(after[row, n])


@_compiled
def _retreat(
    gates: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
    d_output: np.ndarray,
    d_hidden: np.ndarray,
    d_cell: np.ndarray,
    d_gates: np.ndarray,
    d_bias: np.ndarray,
) -> None:
    """Take `d_cell` one step back, write `d_gates` and add them to `d_bias`."""
    width = before.shape[1]
    for row in range(len(gates)):
        gate = gates[row].reshape(4, width)
        d_gate = d_gates[row].reshape(4, width)
        for n in range(width):
            o, squashed = gate[3, n], _tanh(after[row, n])
            d = (d_output[row, n] + d_hidden[row, n]) * o
            d_gate[3, n] = d * squashed * (_ONE - o)
            d_cell[row, n] += d * (_ONE - squashed * squashed)
        for n in range(width):
            i, g, d = gate[0, n], gate[2, n], d_cell[row, n]
            d_gate[0, n], d_gate[2, n] = d * g * i * (_ONE - i), d * i * (_ONE - g * g)
        for n in range(width):
            f = gate[1, n]
            d_cell[row, n] *= f
            d_gate[1, n] = d_cell[row, n] * before[row, n] * (_ONE - f)
        for n in range(4 * width):
            d_bias[n] += d_gates[row, n]

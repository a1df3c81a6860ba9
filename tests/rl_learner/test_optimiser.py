import copy

import pytest
import torch

from moba_core.settings import LearnerConfig
from rl_learner.optimiser import Optimiser, orthogonalised


@pytest.mark.parametrize("rank", [1, 5, 128])
@pytest.mark.parametrize("shape", [(512, 128), (128, 228), (1, 7), (16, 16)])
def test_each_singular_value_goes_through_the_polynomial_five_times(shape, rank):
    torch.manual_seed(0)
    matrix = torch.randn(shape[0], rank) @ torch.randn(rank, shape[1])
    left, values, right = torch.linalg.svd(matrix.double() / matrix.norm(), full_matrices=False)
    for _ in range(5):
        values = 3.4445 * values - 4.775 * values**3 + 2.0315 * values**5
    expected = left * values @ right
    assert (orthogonalised(matrix) - expected).norm() < 0.02 * expected.norm()


def test_a_zero_gradient_moves_nothing():
    assert not orthogonalised(torch.zeros(4, 9)).any()


def test_every_matrix_moves_and_an_idle_row_leaves_no_subnormal_momentum():
    matrices = torch.nn.ParameterList(torch.zeros(3, 4) for _ in range(3))
    muon = Optimiser(matrices, LearnerConfig(muon_weight_decay=0))
    for step in range(1000):
        for matrix in matrices:
            matrix.grad = torch.eye(3, 4) * torch.tensor([[1], [1], [step == 0]])
        muon.step(0.01)
    for name, matrix in matrices.named_parameters():
        assert matrix[0, 0] < -1
        assert not muon.state[name]["average"][2].any()


def test_adam_is_torchs(device):
    torch.manual_seed(0)
    ours = torch.nn.Linear(5, 3).to(device)
    theirs = copy.deepcopy(ours)
    optimiser = Optimiser(ours, LearnerConfig(optimiser="adam"))
    reference = torch.optim.Adam(theirs.parameters(), lr=0.01, eps=1e-6)
    for _ in range(20):
        for a, b in zip(ours.parameters(), theirs.parameters(), strict=True):
            a.grad = b.grad = torch.randn_like(a)
        optimiser.step(0.01)
        reference.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())

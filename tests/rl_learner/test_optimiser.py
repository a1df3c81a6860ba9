import pytest
import torch

from rl_learner.optimiser import Muon, orthogonalised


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
    matrices = [torch.zeros(3, 4) for _ in range(3)]
    muon = Muon(matrices, decay=0)
    muon.param_groups[0]["lr"] = 0.01
    for step in range(1000):
        for matrix in matrices:
            matrix.grad = torch.eye(3, 4) * torch.tensor([[1], [1], [step == 0]])
        muon.step()
    for matrix in matrices:
        assert matrix[0, 0] < -1
        assert not muon.state[matrix]["average"][2].any()

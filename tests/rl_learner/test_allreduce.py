import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
import torch

from moba_core.rollout import opaque, rollout_ends
from rl_learner.allreduce import Alone
from tests.ranks import needs_horovod, train_rank, train_weights


def on_two_ranks(config, folder, plans):
    folder.mkdir()
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        jobs = [
            pool.submit(train_rank, config, rank, 2, folder, plan)
            for rank, plan in enumerate(plans)
        ]
        return [job.result(timeout=180) for job in jobs]


@pytest.fixture(scope="module")
def batches(lab):
    """A batch, and each rank's parts of it for four updates."""
    joined = lab.batch(lab.learner("actor.step_limit=27", "actor.message_samples=1024"))
    parts = np.split(joined, [rollout_ends(joined)[9]])  # of unequal sizes
    poisoned = opaque(parts[1]).copy().view(joined.dtype)
    poisoned["rewards"][0, 0] = np.nan
    plans = [[parts[0]] * 4, [parts[1], poisoned, parts[1], parts[1]]]
    return joined, plans


@needs_horovod
def test_horovod_gives_the_weights_that_torch_gives(lab, batches, tmp_path):
    ours, theirs = (
        on_two_ranks(
            lab.config.changed(f"learner.allreduce={engine}"), tmp_path / engine, batches[1]
        )
        for engine in ("torch", "horovod")
    )
    for rank in theirs:
        np.testing.assert_allclose(rank[-1].weights, ours[0][-1].weights, rtol=0, atol=1e-6)
        assert rank[-1][2:] == ours[0][-1][2:]


def test_two_learners_stay_equal_and_match_one_on_the_joined_batch(lab, batches, device, tmp_path):
    config, (joined, plans) = lab.config.changed(f"learner.device={device}"), batches
    first, second = on_two_ranks(config, tmp_path / "meet", plans)
    alone = train_weights(config, Alone(), [joined])

    for ours, theirs in zip(first, second, strict=True):
        assert np.array_equal(ours.weights, theirs.weights)
        assert ours[2:] == theirs[2:]
    torch.testing.assert_close(first[0].gradient, alone[0].gradient, atol=1e-6, rtol=1e-4)
    torch.testing.assert_close(first[0].weights, alone[0].weights, atol=2e-5, rtol=0)
    assert first[0].samples == alone[0].samples
    assert [step.skipped for step in first] == [0, 1, 1, 1]
    assert not np.array_equal(first[3].weights, first[0].weights)

import numpy as np
import pytest
import torch

from memory_pool.reader import PoolReader
from memory_pool.ring import PoolPlan, PoolWriter, Ring
from moba_core.errors import RunError, UserError
from moba_core.settings import LearnerConfig
from rl_learner import trainer as trainer_module
from rl_learner.hardware import choose_device
from rl_learner.trainer import Progress, Trainer


def start(learner):
    plan = PoolPlan.of(learner.config, learner.layout)
    ring, releases = Ring(plan, bytearray(plan.dtype.itemsize)), []
    trainer = Trainer(learner, PoolReader(ring, learner.config.pool), releases.append, lambda _: 0)
    return trainer, PoolWriter(ring), releases


def test_it_publishes_on_schedule_and_saves_when_stopped(lab):
    learner = lab.learner("learner.batch_samples=512", "learner.publish_updates=2")
    trainer, pool, releases = start(learner)
    batch = lab.batch(learner)
    assert trainer.step() == Progress.STARVED
    for _ in range(5):
        pool.put(batch)
        assert trainer.step() == Progress.UPDATED
    assert trainer.step(stop=True) == Progress.DONE
    published = [(release.info.update, bool(release.checkpoint)) for release in releases]
    assert published == [(0, True), (2, False), (4, False), (5, True)]
    assert not torch.equal(releases[1].weights["join.weight"], learner.network.join.weight)


@pytest.mark.parametrize(("limit", "uses"), [(0, 4), (100, 4), (1e-5, 2)])
def test_early_stopping_ends_reuse_once_the_policy_has_moved(lab, limit, uses):
    learner = lab.learner(
        "learner.batch_samples=512", "pool.max_reuse=4", f"learner.stop_kl={limit}"
    )
    trainer, pool, _ = start(learner)
    pool.put(lab.batch(learner))
    assert [trainer.step() for _ in range(5)].count(Progress.UPDATED) == uses


def test_endless_nans_stop_the_run(lab, monkeypatch):
    monkeypatch.setattr(trainer_module, "MAX_SKIPS_IN_A_ROW", 3)
    learner = lab.learner("learner.batch_samples=512")
    trainer, pool, _ = start(learner)
    batch = lab.batch(learner)
    batch["rewards"] = np.nan
    with pytest.raises(RunError, match="3 updates in a row"):
        for _ in range(3):
            pool.put(batch)
            trainer.step()


def test_learners_take_the_gpus_in_turn(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    assert [choose_device(LearnerConfig(), rank).index for rank in range(3)] == [0, 1, 0]
    assert choose_device(LearnerConfig(device="cpu")).type == "cpu"
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    assert choose_device(LearnerConfig()).type == "cpu"
    with pytest.raises(UserError, match="no GPU"):
        choose_device(LearnerConfig(device="cuda"))

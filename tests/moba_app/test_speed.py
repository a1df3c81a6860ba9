import os
import signal

import pytest

from moba_app.studies.speed import measure_speed
from moba_app.studies.stages import STAGES, time_stages
from moba_app.studies.throughput import time_pipeline
from moba_app.studies.trial import run_until
from moba_core.config import load_config
from moba_core.errors import UserError
from rl_learner.learner import Learner

SMOKE = load_config("smoke", settings=["learner.publish_updates=1"])


def test_every_stage_is_timed_and_nothing_stays_patched():
    update = Learner.update
    times = time_stages(SMOKE, warm_up=4000, seconds=1)
    assert list(times.microseconds) == [*STAGES, "other"]
    assert min(times.microseconds.values()) > 0
    assert times.microseconds[times.bottleneck] == max(times.microseconds.values())
    assert 20 < times.wire_bytes_per_step <= 400
    assert Learner.update is update


def test_the_pipeline_is_measured_over_all_of_its_processes():
    found = time_pipeline(SMOKE, warm_up=1, seconds=0.1)
    assert found.samples_per_cpu_second > 0 and found.busy > 0
    assert found.memory_mb > 100 and found.parameters > 10_000


def test_ctrl_c_ends_a_measurement_without_a_result():
    with pytest.raises(KeyboardInterrupt):
        run_until(SMOKE, lambda: False, lambda *_: os.kill(os.getpid(), signal.SIGINT))


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), 1e9])
def test_a_senseless_duration_is_refused(seconds):
    with pytest.raises(UserError, match="seconds"):
        measure_speed(SMOKE, seconds)

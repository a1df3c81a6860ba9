import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_pool.intake import MAX_HELD, MAX_UNFIT_IN_A_ROW, Intake
from memory_pool.reader import PoolReader
from memory_pool.ring import PoolPlan, PoolWriter, Ring
from moba_core.errors import RunError
from moba_core.rollout import Version
from moba_core.settings import PoolConfig
from moba_core.transport.wire import to_samples
from tests.records import LAYOUT, rollout, tags

PLAN = PoolPlan(LAYOUT, batch=1, backlog=2, largest_message=1, capacity=6)


def pool():
    ring = Ring(PLAN, bytearray(PLAN.dtype.itemsize))
    return Intake(PoolWriter(ring)), PoolReader(ring, PoolConfig()), ring


@given(st.lists(st.integers(0, 12), max_size=120))
def test_any_number_of_senders_overwrite_nothing(script):
    """0 to 9 send if they hold a credit, or else ask for one; the rest are the learner's draws."""
    (intake, reader, _), credited, sent, drawn = pool(), set(), 0, []
    for who in [*script, *[10] * 15]:
        sender = bytes([who])
        if who >= 10:
            drawn += tags(draw.batch) if (draw := reader.draw(Version(0, 0))) else []
        elif sender in credited:
            credited.remove(sender)
            intake.accept(sender, to_samples(rollout(sent := sent + 1), LAYOUT))
        else:
            intake.ask(sender)
        intake.fill()
        credited.update(intake.credits())
    assert drawn == list(range(1, sent + 1)) and not intake.drops.count


def test_a_sender_that_ignores_credit_cannot_fill_the_memory():
    intake, *_ = pool()
    for _ in range(100):
        intake.accept(b"greedy", to_samples(rollout(1), LAYOUT))
    assert intake.drops.count == 100 - MAX_HELD


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *((field, np.nan) for field in ("rewards", "log_probs", "temperature", "state")),
        *[("state", -np.inf), ("actions", -1), ("actions", 99), ("ending", 4), ("temperature", 0)],
    ],
)
def test_an_unfit_message_is_dropped_and_counted_and_endless_ones_stop_the_run(field, value):
    (intake, _, ring), batch = pool(), rollout(1)
    batch[field].flat[-1] = value
    with pytest.raises(RunError, match="in a row held samples with"):
        for _ in range(MAX_UNFIT_IN_A_ROW):
            intake.accept(b"", to_samples(batch, LAYOUT))
            intake.fill()
    assert (intake.drops.count, ring.written[0]) == (MAX_UNFIT_IN_A_ROW, 0)


def test_a_new_learner_finds_room_in_a_full_pool():
    *_, ring = pool()
    for tag in range(9):
        PoolWriter(ring).put(rollout(tag))
    reader, writer = PoolReader(ring, PoolConfig()), PoolWriter(ring)
    assert writer.has_room and reader.draw(Version(0, 0)) is None
    writer.put(rollout(9))
    assert tags(reader.draw(Version(0, 0)).batch) == [9]

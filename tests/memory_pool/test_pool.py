import multiprocessing
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_pool.reader import PoolReader
from memory_pool.ring import PoolPlan, PoolWriter, Ring
from moba_core.config import Config
from moba_core.rollout import Ending, Version
from moba_core.settings import PoolConfig
from tests.records import LAYOUT, flood, rollout, tags

NOW = Version(0, 0)


def pool(batch=2, capacity=12, **config):
    plan = PoolPlan(LAYOUT, batch, backlog=batch + 2, largest_message=4, capacity=capacity)
    ring = Ring(plan, bytearray(plan.dtype.itemsize))
    return ring, PoolWriter(ring), PoolReader(ring, PoolConfig(**config))


@pytest.mark.parametrize(("order", "expected"), [("oldest", [2, 3]), ("newest", [1, 4])])
def test_rollouts_are_drawn_by_generation_time(order, expected):
    _, writer, reader = pool(order=order)
    for tag, update in [(1, 9), (2, 3), (3, 5), (4, 7)]:
        writer.put(rollout(tag, update=update))
    assert tags(reader.draw(Version(0, 9)).batch) == expected


def test_stale_rollouts_and_those_of_another_restart_are_dropped():
    _, writer, reader = pool(max_staleness=2)
    for tag, update in [(1, 7), (2, 8), (3, 10)]:
        writer.put(rollout(tag, update=update))
    assert tags(reader.draw(Version(0, 10)).batch) == [2, 3]
    writer.put(rollout(4, 2, update=10))
    assert reader.draw(Version(1, 10)) is None
    assert reader.dropped["stale"] == 3


def test_reuse_is_limited_and_only_the_first_use_is_fresh():
    _, writer, reader = pool(max_reuse=3)
    writer.put(rollout(1, 2))
    assert [reader.draw(NOW).fresh.all() for _ in range(3)] == [True, False, False]
    assert reader.draw(NOW) is None


def test_retiring_the_last_batch_ends_its_reuse_alone():
    ring, writer, reader = pool(max_reuse=3)
    for tag in (1, 2):
        writer.put(rollout(tag, 2))
    assert tags(reader.draw(NOW).batch) == [1, 1]
    reader.retire_drawn()
    assert [tags(reader.draw(NOW).batch) for _ in range(3)] == [[2, 2]] * 3
    assert reader.draw(NOW) is None and ring.settled[0] == 4 and not reader.dropped.total()


def test_room_comes_back_as_the_learner_reads():
    _, writer, reader = pool()
    writer.put(rollout(1, 2))
    assert writer.has_room
    writer.put(rollout(2, 2))
    assert not writer.has_room
    reader.draw(NOW)
    assert writer.has_room


@given(st.lists(st.integers(0, 4), max_size=60), st.integers(1, 3), st.booleans())
def test_any_mix_of_puts_and_draws_accounts_for_every_sequence(script, reuse, polite):
    """0 draws; another number puts a rollout that long. A polite writer waits for room."""
    ring, writer, reader = pool(batch=3, max_reuse=reuse)
    sizes, drawn, fresh = {}, Counter(), 0
    for tag, size in enumerate([*script, *[0] * 20], 1):
        if size and (writer.has_room or not polite):
            sizes[tag] = size
            writer.put(rollout(tag, size))
        elif draw := reader.draw(NOW):
            labels = np.array(tags(draw.batch))
            last = np.append(labels[1:] != labels[:-1], True)
            assert len(labels) >= 3 and np.array_equal(last, draw.batch["ending"] == Ending.CUT)
            drawn.update(labels.tolist())
            fresh += draw.fresh.sum()
    assert all(count <= reuse * sizes[tag] for tag, count in drawn.items())
    left = ring.written[0] - ring.settled[0]
    assert 0 <= left < 3 and writer.has_room
    if polite:
        assert reader.dropped.total() == 0 and fresh >= sum(sizes.values()) - left
    if reuse == 1:
        assert fresh + reader.dropped.total() + left == sum(sizes.values())


def test_a_slot_that_a_writer_died_in_is_never_read():
    ring, writer, reader = pool(capacity=4)
    for tag in (1, 2, 3, 4):
        writer.put(rollout(tag))
    ring.stamps[0], ring.slots["rewards"][0] = 0, 99  # half way through the next put
    assert tags(reader.draw(NOW).batch) == [2, 3]
    assert reader.dropped["overwritten"] == 1


def test_a_racing_writer_never_shows_half_a_slot():
    spawn = multiprocessing.get_context("spawn")
    plan = PoolPlan(LAYOUT, batch=200, backlog=200, largest_message=64, capacity=256)
    buffer = spawn.RawArray("B", plan.dtype.itemsize)
    reader = PoolReader(Ring(plan, buffer), PoolConfig())
    writer = spawn.Process(target=flood, args=(plan, buffer))
    writer.start()
    try:
        draws = 0
        while draws < 300 and writer.is_alive():
            if draw := reader.draw(NOW):
                draws += 1
                assert np.array_equal(draw.batch["log_probs"][:, 0, 0], draw.batch["temperature"])
                assert (np.diff(tags(draw.batch)) >= 0).all()
    finally:
        writer.kill()
        writer.join()
    assert draws == 300 and reader.dropped["overwritten"] > 0


@pytest.mark.parametrize("order", ["oldest", "newest"])
@pytest.mark.parametrize("reuse", [1, 2])
def test_a_rollout_that_others_keep_overtaking_is_not_written_over(order, reuse, rng):
    """A game's last, short rollout began later than those that arrive after it."""
    sizes = Config().changed("learner.batch_samples=64", "actor.message_samples=16")
    plan = PoolPlan.of(sizes, LAYOUT)
    ring = Ring(plan, bytearray(plan.dtype.itemsize))
    writer, reader = PoolWriter(ring), PoolReader(ring, PoolConfig(order=order, max_reuse=reuse))
    for _ in range(500):
        while writer.has_room:
            count = rng.integers(1, plan.largest_message + 1)
            writer.put(np.concatenate([rollout(1, update=rng.integers(60)) for _ in range(count)]))
        assert reader.draw(Version(0, 60))
    assert reader.dropped.total() == 0

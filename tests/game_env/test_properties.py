import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game_env.moba.bots.bot import SCRIPTED, Bot, scripted_seat
from game_env.moba.game import MobaGames
from game_env.moba.setup import load_setup
from game_env.moba.spec import NAMED_FRAME, SPEC
from game_env.moba.state import FIRST_MINION, HERO
from game_env.moba.tables import BUSH, GRID_COLUMNS, GRID_ROWS, WALL
from game_env.moba.view.scene import is_drawable, scenes_of
from moba_core.rollout import opaque

ALL = load_setup("all")
COUNT = 50  # every match-up twice
EVERY = np.arange(COUNT)
SEEDS = st.integers(0, 2**32)
few = settings(max_examples=3)


def start(seed, random_starts=0.5):
    games = MobaGames(COUNT, ALL, random_starts=random_starts)
    games.reset(EVERY, seed + EVERY)
    return games


def chaos(games, seed, steps):
    """Actions from bots, which bring on fights, mixed with random ones, legal or not."""
    rng = np.random.default_rng(seed)
    bots = Bot("hard", games.rules, games.heroes.ravel(), rng.integers(2**63, size=2 * COUNT))
    for _ in range(steps):
        actions = bots.act(games.frames.ravel(), np.arange(2 * COUNT)).reshape(COUNT, 2, -1)
        wild = rng.integers([head.size for head in SPEC.heads], size=actions.shape)
        yield np.where(rng.random((COUNT, 2, 1)) < EVERY[:, None, None] / COUNT, wild, actions)


def terrain_under(games, units):
    rows, columns = units["y"].astype(float) + GRID_ROWS // 2, np.abs(units["x"])
    return games.rules[0]["terrain"][rows.astype(int), GRID_COLUMNS // 2 + columns.astype(int)]


def is_finite(records):
    if records.dtype.names:
        return all(is_finite(records[name]) for name in records.dtype.names)
    return records.dtype.kind != "f" or np.isfinite(records).all()


@few
@given(SEEDS)
def test_what_must_always_hold(seed):
    games = start(seed)
    units = games.state["sides"]["units"]
    movers = [HERO, *range(FIRST_MINION, units.shape[-1])]
    for actions in chaos(games, seed, 1500):
        games.step(actions)
        assert not (units["alive"] & (terrain_under(games, units) == WALL))[..., movers].any()
        assert np.isfinite(games.rewards).all() and not games.rewards.sum(axis=1).any()
        assert (units["health"] <= units["max_health"]).all()
        assert np.array_equal(units["health"] > 0, units["alive"])
        assert (games.state["sides"]["hero"]["mana"] >= 0).all()
        assert is_finite(games.state)
        masks = games.frames["masks"]
        assert all(masks[head.name].any(axis=-1).all() for head in SPEC.heads[:-1])
        needs_target = masks["button"] & SPEC.used_heads()[-1]
        assert np.array_equal(needs_target, masks["target"].any(axis=-1))
    assert is_drawable(scenes_of(games.state[:1], games.rules))
    assert games.finished.any() and games.state["sides"]["score"]["kill"].any()


@few
@given(SEEDS)
def test_the_same_seed_and_actions_give_the_same_game(seed):
    first, second = start(seed), start(seed + 1)
    for actions in chaos(second, seed, 100):  # so that a reset has something to forget
        second.step(actions)
    second.reset(EVERY, seed + EVERY)
    for actions in chaos(first, seed, 500):
        first.step(actions)
        second.step(actions)
    assert opaque(first.state).tobytes() == opaque(second.state).tobytes()
    assert len(set(opaque(first.frames)[:, 0].tolist())) == COUNT


@few
@given(SEEDS)
def test_swapping_sides_gives_the_mirrored_game(seed):
    game, mirror = start(seed, 0), start(seed, 0)
    mirror.reset(EVERY, seed + EVERY, game.heroes[:, ::-1])
    for actions in chaos(game, seed, 1500):
        game.step(actions)
        mirror.step(actions[:, ::-1])
        assert opaque(game.frames).tobytes() == opaque(mirror.frames)[:, ::-1].tobytes()
        assert np.array_equal(game.rewards, mirror.rewards[:, ::-1])
    assert game.outcomes.any() and np.array_equal(game.outcomes, mirror.outcomes[:, ::-1])


@few
@given(SEEDS)
def test_what_fog_hides_changes_no_frame(seed):
    games, twin, rng = start(seed), start(seed), np.random.default_rng(seed)
    checked = in_bush = veiled = 0
    for step, actions in enumerate(chaos(games, seed, 600)):
        if step % 50 == 0:  # left alone, bots seldom hide
            lurkers = games.state["sides"]["units"][:4, 1, HERO]
            lurkers["x"], lurkers["y"] = 0.5, -6
        games.step(actions)
        opaque(twin.state)[:] = opaque(games.state)
        red = twin.state["sides"][:, 1]
        hidden = red["units"]["alive"] & ~red["units"]["visible"]
        for name, spread in [("x", 1), ("y", 0.3), ("vx", 0.1), ("health", 0.01)]:
            red["units"][name] += hidden * rng.normal(0, spread, hidden.shape)
        for name in ("mana", "level", "items", "recall_at", "casting", "frenzied_until"):
            red["hero"][name] += hidden[:, HERO]
        red["hero"]["ready_at"] += 9 * hidden[:, HERO, None]
        red["hero"]["kit"] ^= hidden[:, HERO]
        red["pending"]["button"] = 1
        twin.refresh(EVERY)
        same = ~(hidden & red["units"]["visible"]).any(axis=1)
        assert np.array_equal(opaque(games.frames)[same, 0], opaque(twin.frames)[same, 0])
        moved = same & hidden[:, HERO]
        checked += moved.sum()
        in_bush += (moved & (terrain_under(twin, red["units"][:, HERO]) == BUSH)).sum()
        veiled += (moved & (red["hero"]["veiled_until"] > twin.state["tick"])).sum()
    assert checked > 1000 and in_bush and veiled


def test_random_starts_vary_and_standard_ones_do_not():
    for share, places in [(1, 2 * COUNT), (0, 2)]:
        assert len(np.unique(start(0, share).state["sides"]["units"][..., HERO]["x"])) == places


def test_named_features_are_the_specs_columns(rng):
    frame = rng.integers(0, 2, SPEC.frame_dtype.itemsize, np.uint8)
    frame[: SPEC.observation_size] = rng.integers(0, 127, SPEC.observation_size)
    plain, named = frame.view(SPEC.frame_dtype)[0], frame.view(NAMED_FRAME)[0]
    for field in SPEC.fields:
        for column, feature in enumerate(field.features):
            if feature.name in named[field.name].dtype.names:
                expected = plain["observation"][field.name][..., column]
                assert np.array_equal(named[field.name][feature.name], expected)
    assert np.array_equal(named["masks"]["target"], plain["masks"]["target"])


@pytest.mark.parametrize("level", SCRIPTED)
def test_players_choose_only_legal_actions(level):
    games, agents = start(0), np.arange(2 * COUNT)
    player = scripted_seat(level)(games.rules, games.heroes.ravel(), agents)
    frames = games.frames.ravel()
    for _ in range(900):
        actions = player.act(frames, agents)
        for head, chosen, used in zip(SPEC.heads, actions.T, SPEC.used_heads(), strict=True):
            mask = frames["masks"][head.name]
            mask = mask[agents, actions[:, 0]] if head.mask_per_button else mask
            assert (mask[agents, chosen] | ~used[actions[:, 0]]).all()
        games.step(actions.reshape(COUNT, 2, -1))

import copy
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import game_env
from ai_server import load_agent
from game_env.adapters.observations import Observations
from game_env.moba.spec import SPEC
from game_env.moba.view.painter import TEAMS
from moba_core.errors import UserError
from moba_core.rollout import opaque
from tests.duel import REST, move


@pytest.fixture(scope="module")
def model(lab, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.onnx"
    path.write_bytes(lab.export(lab.learner()))
    return path


def test_pettingzoos_own_tests_pass():
    parallel_api_test(game_env.parallel_env(hero="all"), num_cycles=4000)
    parallel_seed_test(lambda: game_env.parallel_env(hero="all", random_starts=0.5))


@pytest.mark.parametrize("opponent", ["random", "Bot:Hard", "function", "model"])
def test_gymnasiums_own_check_passes_without_warnings(opponent, model):
    opponent = {"function": lambda _: REST, "model": load_agent(model)}.get(opponent, opponent)
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make("Moba1v1-v0", opponent=opponent, hero="all").unwrapped)


def test_every_interface_plays_the_same_game():
    options = {"hero": "assassin", "enemy_hero": "warrior"}
    batch, zoo = game_env.batched_env(1, 5, **options), game_env.parallel_env(**options)
    gym = gymnasium.make("Moba1v1-v0", opponent=lambda _: move(2, 0), **options)
    vector = gymnasium.make_vec("Moba1v1-v0", 1, opponent=lambda _: move(2, 0), **options)
    for env in (zoo, gym, vector):
        env.reset(seed=5)
    gym.action_space.seed(0)
    while not batch.finished[0]:
        action = gym.action_space.sample()
        batch.step(np.array([[action, move(2, 0)]]))
        steps = [
            [x["blue"] for x in zoo.step({"blue": action, "red": move(2, 0)})],
            gym.step(action),
            vector.step([action]),
        ]
        for seen, reward, terminated, truncated, info in steps:
            frame = Observations(SPEC).to_frames(seen)
            assert frame.tobytes() == batch.frames[0, 0].tobytes() and not truncated
            assert (reward, terminated) == (batch.rewards[0, 0], batch.finished[0])
            assert info["outcome"] == batch.outcomes[0, 0]
    assert batch.outcomes.any() and not zoo.agents and gym.observation_space.contains(steps[1][0])
    with pytest.raises(UserError, match="call reset"):
        gym.step(action)

    seen, reward, terminated, _, _ = vector.step([action])
    assert not (reward[0] or terminated[0] or seen["state"][0, 0])
    assert vector.observation_space.contains(seen)


def test_scaling_loses_nothing(rng):
    frames = np.zeros(100, SPEC.frame_dtype)
    stored = frames.view(np.int8).reshape(100, -1)[:, : SPEC.observation_size]
    stored[:] = rng.integers(-128, 128, stored.shape)
    observations = Observations(SPEC)
    assert observations.to_frames(observations.to_dict(frames)).tobytes() == frames.tobytes()


def test_observations_are_not_overwritten_and_the_flat_mask_joins_the_heads():
    env = gymnasium.make("Moba1v1-v0", opponent="bot:hard")
    first, _ = env.reset(seed=0)
    kept, dead = copy.deepcopy(first), 0
    for _ in range(200):
        seen, *_ = env.step(move(2, 0))
        mask = env.get_wrapper_attr("action_masks")()
        heads = np.split(mask, np.cumsum(env.action_space.nvec)[:-1])
        assert mask.shape == (SPEC.choices,) and all(head.any() for head in heads)
        assert np.array_equal(heads[0], seen["button_mask"])
        assert np.array_equal(heads[-1][1:], seen["target_mask"].any(axis=0)[1:])
        dead += not seen["can_act"]
    assert dead and all(np.array_equal(first[key], kept[key]) for key in kept)


def test_every_interface_renders_both_teams():
    zoo = game_env.parallel_env(render_mode="rgb_array")
    gym = gymnasium.make("Moba1v1-v0", render_mode="rgb_array")
    vector = gymnasium.make_vec("Moba1v1-v0", 2, render_mode="rgb_array")
    for env in (zoo, gym, vector):
        env.reset(seed=0)
    pictures = [zoo.render(), gym.render(), *vector.render(), game_env.batched_env(3).render(2)]
    for picture in pictures:
        assert picture.shape == (304, 960, 3) and picture.dtype == np.uint8
        blue, red = (np.argwhere((picture == team).all(axis=2))[:, 1] for team in TEAMS)
        assert blue.max() < 480 < red.min()
    for _ in range(5):
        gym.step(move(2, 0))
    assert not np.array_equal(gym.render(), pictures[1])


def test_an_agent_acts_alike_on_observations_and_frames_and_remembers(model):
    zoo, batch = game_env.parallel_env(), game_env.batched_env(1, 0)
    one, other = load_agent(model, seed=1), load_agent(model, seed=1)
    seen, _ = zoo.reset(seed=0)
    start = batch.frames[:, 0].copy()
    for step in range(30):
        action = one(seen["blue"])
        assert zoo.action_space("blue").contains(action) and seen["blue"]["button_mask"][action[0]]
        assert np.array_equal(other(batch.frames[:, 0]), [action])
        if step == 0:
            first_value = other.decision.value
        seen, *_ = zoo.step({"blue": action, "red": REST})
        batch.step(np.array([[action, REST]]))
    other(start)
    assert other.decision.value != first_value
    other.reset(np.array([True]))
    other(start)
    assert other.decision.value == first_value
    with pytest.raises(UserError, match="call reset"):
        other(batch.frames)
    with pytest.raises(UserError, match="not an observation"):
        other(seen)


def test_environments_that_share_a_model_do_not_share_its_memory(model):
    agent = load_agent(model)
    envs = [gymnasium.make("Moba1v1-v0", opponent=agent) for _ in range(2)]
    for env in envs:
        env.reset(seed=3)
    for _ in range(100):
        for env in envs:
            env.step(REST)
    assert len({opaque(env.unwrapped.games.state).tobytes() for env in envs}) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "bot:best"}, "no opponent 'bot:best'"),
        ({"opponent": lambda _: 0}, "the opponent's action must be 6 integers"),
        ({"hero": "paladin"}, "unknown hero"),
        ({"reaction_delay": 2}, "reaction_delay"),
        ({"reward": {"kills": 1}}, "did you mean 'kill'"),
        ({"reward_function": lambda step: step.rewards[:, 0]}, r"shape \[game, side\]"),
        ({"reward_function": lambda step: None}, "must return numbers"),
    ],
)
def test_a_mistake_names_its_cause(options, message):
    with pytest.raises(UserError, match=message):
        env = gymnasium.make("Moba1v1-v0", **options)
        env.reset()
        env.step(REST)

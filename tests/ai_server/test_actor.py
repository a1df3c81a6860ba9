import numpy as np
import pytest

from ai_server.inference import Model
from ai_server.opponents import LATEST, Opponents
from game_env.moba.game import MobaGames
from game_env.moba.setup import load_map, load_setup
from game_env.moba.state import TICKS_PER_DECISION, TICKS_PER_SECOND
from moba_core.rollout import Ending, opaque, rollout_ends
from moba_core.transport.messages_pb2 import Opponent


def games_of(decisions, count=16):
    seconds = decisions * TICKS_PER_DECISION / TICKS_PER_SECOND
    lane = load_map().model_copy(update={"time_limit": seconds})
    return MobaGames(count, load_setup().model_copy(update={"map": lane}), random_starts=1)


def test_nothing_leaks_from_a_game_that_ends_at_step_five(lab):
    actor = lab.actor(lab.learner("actor.message_samples=1024"), games=games_of(21))
    actor.play()
    batch = actor.play()  # from second games and later
    first, last = batch[::2], batch[1::2]
    assert (first["length"] == 16).all() and (first["ending"] == Ending.CONTINUES).all()
    assert (last["length"] == 5).all() and (last["ending"] == Ending.TERMINATED).all()
    assert not first["state"].any() and last["state"].any(axis=1).all()
    assert not last["rewards"][:, 5:].any()
    assert (first["frames"]["observation"]["state"][:, 0, 0] == 0).all()
    assert np.array_equal(opaque(first["frames"])[:, 16], opaque(last["frames"])[:, 0])


def test_a_step_limit_truncates_and_keeps_the_last_observation(lab):
    learner = lab.learner("actor.step_limit=5")
    games = games_of(1000)
    batch = lab.actor(learner, games=games).play()
    assert (batch["ending"] == Ending.TRUNCATED).all() and (batch["length"] == 5).all()
    assert np.array_equal(opaque(batch["frames"])[:, 5], opaque(games.frames).ravel())


@pytest.mark.parametrize(("samples", "mean_steps"), [(0, 200), (50, 400), (100, np.inf)])
def test_early_games_are_cut_at_random_and_later_ones_are_not(lab, samples, mean_steps):
    learner = lab.learner("actor.short_games_samples=100", "actor.message_samples=60000")
    learner.samples = samples
    batch = lab.actor(learner, games=games_of(1000, count=128)).play()
    cuts = (batch["ending"] == Ending.TRUNCATED).sum()
    assert cuts == pytest.approx(batch["length"].sum() / mean_steps, rel=0.3)


def test_every_reward_is_recorded_once_and_in_order(lab):
    games, paid = games_of(200, count=1), []
    step = games.step
    games.step = lambda actions: (step(actions), paid.append(games.rewards[0].copy()))
    learner = lab.learner("actor.rollout_steps=208", "actor.message_samples=400")
    batch = lab.actor(learner, games=games).play()
    assert rollout_ends(batch).tolist() == [13, 26]
    assert np.any(paid)
    assert np.array_equal(batch["rewards"].reshape(2, -1)[:, :200], np.transpose(paid))


def test_rollouts_end_a_message_at_a_time_and_not_all_at_once(lab):
    games, steps = games_of(1000, count=64), []
    step = games.step
    games.step = lambda actions: (step(actions), steps.append(0))
    actor, sent_at = lab.actor(lab.learner(), games=games), []
    for _ in range(20):
        batch = actor.play()
        sent_at.append(len(steps))
    assert batch["length"].sum() == 512 and len(rollout_ends(batch)) == 16
    assert set(np.diff(sent_at[8:])) == {4}


def test_two_ai_servers_with_one_seed_play_different_games(lab):
    learner = lab.learner()
    first, again, second = (opaque(lab.actor(learner, index).play()) for index in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not set(first.tolist()) & set(second.tolist())


def test_each_step_carries_the_version_that_played_it(lab):
    learner = lab.learner("actor.message_samples=1024")
    actor = lab.actor(learner)
    batch = actor.play()
    learner.update(batch)
    actor.adopt(lab.catalog(learner))
    assert (batch["updates"] == 0).all() and (actor.play()["updates"] == 1).all()


def test_a_snapshot_is_unchanged_by_later_updates(lab):
    learner = lab.learner("actor.past_opponents=1")
    snapshot = lab.catalog(learner).latest
    actor = lab.actor(learner)
    actor.adopt(lab.catalog(learner, past=[snapshot]))
    batch = actor.play()

    def outputs(model):
        frames = batch["frames"][:, 3]
        return model.decide(frames, model.initial_state(len(frames)), 1, np.random.default_rng(0))

    (player,) = actor.opponents.players.values()
    opponent = player._model
    before = outputs(opponent)
    learner.update(batch)
    newer = lab.catalog(learner, past=[snapshot])
    actor.adopt(newer)
    actor.play()
    for model in (opponent, Model(lab.models[snapshot])):
        assert np.array_equal(outputs(model).log_probs, before.log_probs)
    assert not np.array_equal(outputs(Model(lab.models[newer.latest])).value, before.value)


def test_a_past_opponents_steps_are_not_samples(lab):
    learner = lab.learner("actor.past_opponents=1", "learner.clip=1e-4")
    actor = lab.actor(learner)
    actor.adopt(lab.catalog(learner, past=[lab.catalog(lab.learner("run.seed=5")).latest]))
    batch = actor.play()
    assert (actor.opponents.of_game != LATEST).all()
    assert learner.update(batch)["clipped"] == 0  # every step is the latest model's


def test_a_fifth_of_games_are_against_past_models(rng):
    opponents = Opponents(128, 51, lambda opponent: opponent.tag, rng)
    past, met, loaded = [Opponent(tag=n, chance=0.05) for n in (1, 2, 3, 4)], [], []
    for game in np.arange(20_000) % 128:
        opponents.assign(np.array([game]), past)
        met.append(opponents.players.get(opponents.of_game[game]))
        loaded.append(len(opponents.players))
        assert set(opponents.of_game) <= {LATEST, *opponents.players}
    assert met.count(None) / len(met) == pytest.approx(0.8, abs=0.01)
    assert set(met) == {None, 1, 2, 3, 4} and max(loaded) <= 2

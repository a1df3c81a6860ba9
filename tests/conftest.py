import numpy as np
import pytest
import torch
from hypothesis import settings

from ai_server.actor import Actor
from game_env.moba.game import training_games
from moba_core.config import load_config
from moba_core.payoffs import tag_of
from moba_core.shelf import model_hash
from moba_core.transport.messages_pb2 import Catalog, Opponent
from rl_learner.export import Exporter
from rl_learner.learner import Learner
from rl_learner.publisher import Release
from rl_learner.quantise import plays_in_int8, with_int8_lstm

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


class Lab:
    """A small network on the real game, traced once, and real samples from it."""

    def __init__(self, *settings):
        self.config = load_config(
            "smoke", settings=["learner.precision=fp32", "learner.device=cpu", *settings]
        )
        self.spec = training_games(self.config).spec
        self.exporter = Exporter(Learner(self.spec, self.config).network)
        self.models = {}

    def learner(self, *changes, **keywords):
        """One whose policy is far from even, as a trained one's is."""
        learner = Learner(self.spec, self.config.changed(*changes), **keywords)
        with torch.no_grad():
            learner.network.labels.weight *= 60
            learner.network.value.weight *= 60
        return learner

    def export(self, learner):
        release = Release.of(learner, snapshot=False)
        onnx = self.exporter.export(release.weights, release.info)
        return with_int8_lstm(onnx) if plays_in_int8(learner.config) else onnx

    def catalog(self, learner, past=(), teachers=()):
        onnx = self.export(learner)
        self.models |= {model_hash(x): x for x in (onnx, *teachers)}
        share = learner.config.actor.past_opponents
        opponents = [
            Opponent(hash=x, tag=tag_of(x), chance=share / len(past), temperature=1) for x in past
        ]
        age = {"update": learner.version.update, "samples": learner.samples}
        teachers = [model_hash(onnx) for onnx in teachers]
        return Catalog(latest=model_hash(onnx), opponents=opponents, teachers=teachers, **age)

    def actor(self, learner, index=0, games=None):
        config = learner.config
        actor = Actor(games or training_games(config), config, index, self.models.get)
        assert actor.adopt(self.catalog(learner))
        return actor

    def batch(self, learner, skip=6):
        """Rollouts from the learner's weights, once the minions have met."""
        actor = self.actor(learner)
        for _ in range(skip):
            actor.play()
        return actor.play()


@pytest.fixture(scope="session")
def lab():
    return Lab()


needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def device(request):
    return torch.device(request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(0)

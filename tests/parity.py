"""A model file against the network that it was exported from."""

import numpy as np
import torch

from game_env.moba.game import training_games
from game_env.moba.spec import SPEC
from moba_core.model_file import frame_inputs
from moba_core.rollout import opaque


def assert_same_outputs(learner, model, rows, steps):
    """Play with ONNX Runtime, then unroll the same frames in torch, as the learner does."""
    rng = np.random.default_rng(0)
    games = training_games(learner.config.changed(f"actor.games={(rows + 1) // 2}"))
    games.reset(np.arange(len(games.frames)), rng.integers(2**63, size=len(games.frames)))
    actions = np.zeros((games.frames.size, len(SPEC.heads)), int)
    state, frames, decisions = model.initial_state(rows), [], []
    for _ in range(steps):
        frames.append(opaque(games.frames).ravel()[:rows].copy())
        decisions.append(model.decide(frames[-1].view(SPEC.frame_dtype), state, 0.7, rng))
        actions[:rows], state = decisions[-1].actions, decisions[-1].state
        games.step(actions.reshape(-1, 2, len(SPEC.heads)))

    seen = frame_inputs(SPEC, np.concatenate(frames).view(SPEC.frame_dtype))
    inputs = {name: torch.from_numpy(x) for name, x in seen.items()}
    taken, log_probs, _, values, attention = (
        torch.from_numpy(np.concatenate(x)) for x in zip(*decisions, strict=True)
    )
    with torch.no_grad():
        output = learner.network(inputs, torch.zeros(state.shape))
    close = {"atol": 2e-4, "rtol": 1e-4}
    torch.testing.assert_close(output.state, torch.from_numpy(state), **close)
    torch.testing.assert_close(output.value, values, **close)
    made = learner.network.choose(output, inputs, torch.tensor(0.7), lambda h, _: taken[:, h])
    for index, (legal, expected, action) in enumerate(made):
        torch.testing.assert_close(
            expected.gather(0, action[None])[0], log_probs[:, index], **close
        )
        assert (legal.gather(0, action[None])[0] == legal.amax(0)).all()
    torch.testing.assert_close(expected.exp().T, attention, **close)

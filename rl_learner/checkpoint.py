"""A learner's whole state, in a file that cannot run code."""

import io
from pathlib import Path
from typing import Any

import torch

from moba_core.errors import UserError
from moba_core.rollout import Version
from moba_core.spec import GameSpec
from rl_learner.learner import Learner

FORMAT_VERSION = 1


def checkpoint_bytes(learner: Learner) -> bytes:
    buffer = io.BytesIO()
    torch.save(
        {
            "format_version": FORMAT_VERSION,
            "spec": learner.spec.model_dump_json(),
            "network": learner.network.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in learner.optimisers],
            "version": tuple(learner.version),
            "samples": learner.samples,
            "skipped": learner.skipped,
        },
        buffer,
    )
    return buffer.getvalue()


def restore(learner: Learner, path: Path) -> None:
    """Load a checkpoint into a learner of the same game and network."""
    saved: dict[str, Any] = torch.load(path, learner.device, weights_only=True)
    if saved["format_version"] > FORMAT_VERSION:
        raise UserError(f"{path}: made by a newer release of moba; upgrade to open it")
    if not learner.spec.plays_like(GameSpec.model_validate_json(saved["spec"])):
        raise UserError(f"{path}: made for another game, or another version of its rules")
    learner.network.load_state_dict(saved["network"])
    for optimiser, state in zip(learner.optimisers, saved["optimisers"], strict=True):
        optimiser.load_state_dict(state)
    learner.version = Version(*saved["version"])
    learner.samples, learner.skipped = saved["samples"], saved["skipped"]

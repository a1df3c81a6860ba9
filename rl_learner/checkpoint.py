"""A learner's whole state, in a file that cannot run code."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from moba_core.errors import UserError
from moba_core.players import sources
from moba_core.rollout import Version
from moba_core.run_folder import RunFolder
from moba_core.spec import GameSpec
from rl_learner.allreduce import masters_bytes
from rl_learner.export import load_weights
from rl_learner.learner import Learner

FORMAT_VERSION = 1


def checkpoint_bytes(learner: Learner) -> bytes:
    buffer = io.BytesIO()
    torch.save(
        {
            "format_version": FORMAT_VERSION,
            "spec": learner.spec.model_dump_json(),
            "network": learner.network.state_dict(),
            "optimiser": learner.optimiser.state,
            "version": tuple(learner.version),
            "samples": learner.samples,
            "skipped": learner.skipped,
        },
        buffer,
    )
    return buffer.getvalue()


def restore(learner: Learner, checkpoint: bytes) -> None:
    """Load a checkpoint into a learner of the same game and network."""
    saved: dict[str, Any] = torch.load(io.BytesIO(checkpoint), learner.device, weights_only=True)
    if saved["format_version"] > FORMAT_VERSION:
        raise UserError("the checkpoint was made by a newer release of moba; upgrade to open it")
    if not learner.spec.plays_like(GameSpec.model_validate_json(saved["spec"])):
        raise UserError("the checkpoint was made for another game, or other rules")
    try:
        learner.network.load_state_dict(saved["network"])
    except RuntimeError as error:
        raise UserError(f"the checkpoint is of another network: {error}") from None
    learner.optimiser.state = saved["optimiser"]
    learner.version = Version(*saved["version"])
    learner.samples, learner.skipped = saved["samples"], saved["skipped"]


def resume(
    learner: Learner, folder: RunFolder | None, restart: int, report: Callable[[dict], None]
) -> None:
    """Bring every learner to the newest whole checkpoint in the master's `folder`, if any.

    Without one, they start from `run.init`.
    """
    notes: list[str] = []
    newest = _newest_whole(folder, notes) if folder else b""
    if checkpoint := masters_bytes(learner.allreduce, newest, learner.device):
        restore(learner, checkpoint)
    elif init := learner.config.run.init:
        model = sources(init)[0].read() if folder else b""
        load_weights(learner.network, masters_bytes(learner.allreduce, model, learner.device))
    learner.version = learner.version._replace(restart=restart)
    if folder and restart:
        notes.append(f"going on from {learner.samples:,} samples")
        report({"kind": "resumed", "samples": learner.samples, "notice": "; ".join(notes)})


def _newest_whole(folder: RunFolder, notes: list[str]) -> bytes:
    damaged: list[Path] = []
    for path in reversed(folder.checkpoints()):
        if _is_whole(data := path.read_bytes()):
            for each in damaged:
                each.rename(each.with_suffix(".damaged"))
                notes.append(f"checkpoint {each.name} is damaged")
            return data
        damaged.append(path)
    if damaged or folder.models():
        raise UserError(f"{folder.path}: no whole checkpoint is left to resume from")
    return b""


def _is_whole(checkpoint: bytes) -> bool:
    """torch does not check its archive's checksums."""
    try:
        return zipfile.ZipFile(io.BytesIO(checkpoint)).testzip() is None
    except zipfile.BadZipFile, EOFError, ValueError, RuntimeError:
        return False

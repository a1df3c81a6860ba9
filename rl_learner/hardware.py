"""Choosing a learner's device and precision."""

import torch

from moba_core.errors import UserError
from moba_core.settings import LearnerConfig


def choose_device(config: LearnerConfig, index: int = 0, gpu: int | None = None) -> torch.device:
    """Unless given a `gpu`, a host's learners take its GPUs in turn, and share too few."""
    gpus = 0 if config.device == "cpu" else torch.cuda.device_count()
    if gpu is not None and config.device != "cpu" and gpu >= gpus:
        raise UserError(f"a learner is to use GPU {gpu}, but torch sees {gpus} on its host")
    if gpus:
        return torch.device("cuda", index % gpus if gpu is None else gpu)
    if config.device == "cuda":
        raise UserError("learner.device is cuda, but torch sees no GPU")
    return torch.device("cpu")


def uses_bf16(config: LearnerConfig, device: torch.device) -> bool:
    if config.precision != "auto":
        return config.precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))

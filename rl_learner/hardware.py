"""Choosing a learner's device and precision."""

import torch

from moba_core.config import LearnerConfig
from moba_core.errors import UserError


def choose_device(config: LearnerConfig, rank: int = 0) -> torch.device:
    """Learners take the GPUs in turn, and share them if there are too few."""
    if config.device != "cpu" and (gpus := torch.cuda.device_count()):
        return torch.device("cuda", rank % gpus)
    if config.device == "cuda":
        raise UserError("learner.device is cuda, but torch sees no GPU")
    return torch.device("cpu")


def uses_bf16(config: LearnerConfig, device: torch.device) -> bool:
    if config.precision != "auto":
        return config.precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))

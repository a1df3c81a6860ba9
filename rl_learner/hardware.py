"""Choosing a learner's device and precision."""

import torch

from moba_core.config import LearnerConfig
from moba_core.errors import UserError


def choose_device(config: LearnerConfig, rank: int, learners: int) -> torch.device:
    gpus = 0 if config.device == "cpu" else torch.cuda.device_count()
    if gpus >= learners:
        return torch.device("cuda", rank)
    if gpus or config.device == "cuda":
        raise UserError(
            f"{learners} learner(s) need a GPU each, and torch sees {gpus}; "
            "lower run.learners or set learner.device=cpu"
        )
    return torch.device("cpu")


def uses_bf16(config: LearnerConfig, device: torch.device) -> bool:
    if config.precision != "auto":
        return config.precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))

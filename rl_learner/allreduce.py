"""Summing over the learners."""

import os
import sys
from datetime import timedelta
from pathlib import Path
from typing import Protocol

import torch
import torch.distributed as dist
from torch import Tensor

TIMEOUT = timedelta(minutes=5)


class Allreduce(Protocol):
    rank: int

    def sum(self, tensor: Tensor) -> Tensor:
        """Every learner's tensor added up, the same on all. May overwrite `tensor`."""


class Alone:
    rank = 0

    def sum(self, tensor: Tensor) -> Tensor:
        return tensor


class TorchAllreduce:
    """The learners of one host, through NCCL if each has its own GPU, or else gloo."""

    def __init__(self, rank: int, learners: int, rendezvous: Path, device: torch.device) -> None:
        self.rank = rank
        loopback = "lo0" if sys.platform == "darwin" else "lo"
        os.environ.update(GLOO_SOCKET_IFNAME=loopback, NCCL_SOCKET_IFNAME=loopback)
        if device.type == "cuda":
            torch.cuda.set_device(device)
        dist.init_process_group(
            "nccl" if device.type == "cuda" and torch.cuda.device_count() >= learners else "gloo",
            store=dist.FileStore(str(rendezvous), learners),
            rank=rank,
            world_size=learners,
            timeout=TIMEOUT,
        )

    def sum(self, tensor: Tensor) -> Tensor:
        dist.all_reduce(tensor)
        return tensor

"""Summing over the learners."""

import os
import socket
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import psutil
import torch
import torch.distributed as dist
from torch import Tensor

from moba_core.errors import PeerLost, UserError
from moba_core.transport.sockets import ip_of

GATHERING = timedelta(minutes=10)  # the others may still be loading torch, or tracing the network


class Allreduce(Protocol):
    rank: int

    def sum(self, tensor: Tensor) -> Tensor:
        """Every learner's tensor added up, the same on all. May overwrite `tensor`."""


class Alone:
    rank = 0

    def sum(self, tensor: Tensor) -> Tensor:
        return tensor


def masters_bytes(allreduce: Allreduce, data: bytes, device: torch.device) -> bytes:
    """Rank 0's `data`, on every rank. The others must give none."""
    size = int(allreduce.sum(torch.tensor([len(data)], device=device)))
    if not size:
        return b""
    # As int32, because Horovod adds no bytes.
    ours = torch.from_numpy(np.frombuffer(data.ljust(size + -size % 4, b"\0"), "<i4").copy())
    return allreduce.sum(ours.to(device)).cpu().numpy().tobytes()[:size]


class Meeting(NamedTuple):
    """How one learner finds the others."""

    rank: int
    learners: int
    place: Path | tuple[str, int]
    """A folder if all are on one host, or else rank 0's address and port."""
    address: str = "127.0.0.1"
    """This learner's own. The engines listen on no other."""
    restart: int = 0
    seconds: float = 60
    """The longest wait for the others' part of a sum."""


def gather(meeting: Meeting, word: str) -> tuple[dist.Store, list[str]]:
    """Wait for all learners. Returns the store that they share, and each one's `word`."""
    # The prefix keeps out a learner that is late for an earlier restart.
    store = dist.PrefixStore(str(meeting.restart), _store(meeting))
    store.set(f"word-{meeting.rank}", word)
    return store, [store.get(f"word-{rank}").decode() for rank in range(meeting.learners)]


class TorchAllreduce:
    """Through NCCL if each learner has its own GPU, or else gloo."""

    def __init__(self, meeting: Meeting, device: torch.device) -> None:
        self.rank = meeting.rank
        interface = interface_of(meeting.address)
        os.environ.update(GLOO_SOCKET_IFNAME=interface, NCCL_SOCKET_IFNAME=f"={interface}")
        gpu = ""
        if device.type == "cuda":
            torch.cuda.set_device(device)
            gpu = str(torch.cuda.get_device_properties(device).uuid)
        try:
            store, gpus = gather(meeting, gpu)
            dist.init_process_group(
                "nccl" if len(set(gpus) - {""}) == meeting.learners else "gloo",
                store=store,
                rank=self.rank,
                world_size=meeting.learners,
                timeout=timedelta(seconds=meeting.seconds),
            )
        except RuntimeError as error:
            raise PeerLost(f"could not meet the other learners: {error}") from error

    def sum(self, tensor: Tensor) -> Tensor:
        try:
            dist.all_reduce(tensor)
        except RuntimeError as error:
            raise PeerLost(f"lost another learner: {error}") from error
        return tensor


def interface_of(address: str) -> str:
    ip = ip_of(address)
    wanted = "127.0.0.1" if ip.startswith("127.") else ip
    for name, addresses in psutil.net_if_addrs().items():
        if any(each.address == wanted for each in addresses):
            return str(name)
    raise UserError(f"no network interface of this host has the address {address}")


def _store(meeting: Meeting) -> dist.Store:
    if isinstance(meeting.place, Path):
        store = dist.FileStore(str(meeting.place / f"meeting-{meeting.restart}"), meeting.learners)
        store.set_timeout(GATHERING)
        return store
    ip, port = ip_of(meeting.place[0]), meeting.place[1]
    if meeting.rank:
        return dist.TCPStore(ip, port, timeout=GATHERING, wait_for_workers=False)
    try:
        listener = socket.create_server((ip, port))  # torch's own would be on every interface
    except OSError as error:
        raise UserError(f"cannot listen on {ip}:{port}: {os.strerror(error.errno or 0)}") from None
    return dist.TCPStore(
        ip, port, None, True, GATHERING, wait_for_workers=False, master_listen_fd=listener.detach()
    )

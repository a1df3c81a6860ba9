"""The learner process."""

import time
from concurrent.futures import wait
from typing import Any

import torch
import zmq

from memory_pool.reader import PoolReader
from memory_pool.ring import PoolPlan, Ring
from moba_core.config import Config
from moba_core.errors import RunError, UserError
from moba_core.run_folder import RunFolder
from moba_core.settings import LearnerConfig
from moba_core.spec import GameSpec
from moba_core.transport.addresses import Addresses
from moba_core.transport.heartbeat import BEAT_SECONDS, Heartbeat, Reporter
from moba_core.transport.messages_pb2 import Stop
from rl_learner.allreduce import Allreduce, Alone, Meeting, TorchAllreduce
from rl_learner.checkpoint import resume
from rl_learner.hardware import choose_device
from rl_learner.learner import Learner
from rl_learner.model_source import ModelSource
from rl_learner.trainer import Progress, Trainer

STARVED_SLEEP_SECONDS = 0.002
ALLREDUCE_PATIENCE = 6  # times run.patience_seconds: a lost learner's own node should notice first


def _device(config: LearnerConfig, addresses: Addresses, rank: int) -> torch.device:
    host, index = addresses.seats[rank]
    return choose_device(config, index, host.gpus[index] if host.gpus else None)


def _meet(
    addresses: Addresses, rank: int, device: torch.device, restart: int, seconds: float, engine: str
) -> Allreduce:
    if len(addresses.seats) == 1:
        return Alone()
    meeting = Meeting(
        rank, len(addresses.seats), addresses.folder, restart=restart, seconds=seconds
    )
    if len(addresses.learning) > 1:
        place = addresses.learning[0].rendezvous
        meeting = meeting._replace(place=place, address=addresses.host.address)
    if engine == "horovod":
        try:
            from rl_learner.horovod_allreduce import HorovodAllreduce
        except Exception as error:  # also its own, if it was built for another torch
            raise UserError(f"Horovod does not load ({error}); run make horovod") from error
        return HorovodAllreduce(meeting)
    return TorchAllreduce(meeting, device)


def trial(addresses: Addresses, rank: int, seconds: float, engine: str) -> None:
    """Meet the other learners as a run would, and add up something of a gradient's size."""
    device = _device(LearnerConfig(), addresses, rank)
    allreduce = _meet(addresses, rank, device, 0, seconds, engine)
    total = allreduce.sum(torch.ones(200_000, device=device))
    if (total != len(addresses.seats)).any():
        raise RunError("it gave a wrong sum")


def serve(
    spec: GameSpec,
    config: Config,
    plan: PoolPlan,
    buffer: Any,
    rank: int,
    addresses: Addresses,
    restart: int,
    folder: RunFolder | None,
) -> None:
    """Only the master, rank 0, has the run's `folder`."""
    device = _device(config.learner, addresses, rank)
    learner, report = Learner(spec, config, device=device), Reporter(addresses)
    source = ModelSource(learner, folder, addresses) if folder else None
    # They meet only now, so that nobody's time runs out while the master traces the network.
    seconds = ALLREDUCE_PATIENCE * config.run.patience_seconds
    learner.allreduce = _meet(addresses, rank, device, restart, seconds, config.learner.allreduce)
    resume(learner, folder, restart, report)
    pool = PoolReader(Ring(plan, buffer), config.pool)
    trainer = Trainer(learner, pool, source.publish if source else lambda _: None, report)
    starved = 0.0
    heart = Heartbeat(
        addresses,
        lambda: {
            "samples": learner.samples / len(addresses.seats),
            "starved_seconds": starved,
            "dropped": pool.dropped.total(),
        },
        trainer.recent,
    )
    if source:
        source.start(learner.samples)
    try:
        while not (source and source.work.done()):  # as on a full disk
            began = time.monotonic()
            if source:
                source.check(seconds)
            progress = trainer.step(isinstance(heart.beat(), Stop))
            if progress == Progress.DONE:
                break
            if progress == Progress.STARVED:
                time.sleep(STARVED_SLEEP_SECONDS)
                starved += time.monotonic() - began
    finally:
        if source:
            source.finish()
            while wait([source.work], BEAT_SECONDS).not_done:
                source.check(seconds)
                heart.beat()
            source.work.result()
    zmq.Context.instance().destroy()  # delivers the last reports

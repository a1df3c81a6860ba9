"""The memory pool process."""

from typing import Any

from memory_pool.intake import Intake
from memory_pool.ring import PoolPlan, PoolWriter, Ring
from moba_core.transport.addresses import Addresses
from moba_core.transport.heartbeat import BEAT_SECONDS, Heartbeat
from moba_core.transport.messages_pb2 import Credit, Hello, Samples
from moba_core.transport.sockets import Server

ROOM_POLL_SECONDS = 0.004


def serve(plan: PoolPlan, buffer: Any, rank: int, addresses: Addresses) -> None:
    ring = Ring(plan, buffer)
    intake = Intake(PoolWriter(ring))
    host, index = addresses.seats[rank]
    senders = Server(addresses.pool(rank), host.pool(index), addresses.key)
    heart = Heartbeat(
        addresses,
        lambda: {
            "samples": ring.written[0] * plan.layout.steps,
            "dropped": senders.drops.count + intake.drops.count,
        },
        lambda: {"fill": min((ring.written[0] - ring.settled[0]) / plan.backlog, 1)},
    )
    while True:
        heart.beat()
        # Room appears when the learner reads, which sends no message.
        match senders.receive(ROOM_POLL_SECONDS if intake.waits_for_room else BEAT_SECONDS):
            case (sender, Hello()):
                intake.ask(sender)
            case (sender, Samples() as samples):
                intake.accept(sender, samples)
        intake.fill()
        for sender in intake.credits():
            senders.send(sender, Credit())

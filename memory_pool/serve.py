"""The memory pool process."""

import logging
from collections import deque
from typing import Any

from memory_pool.ring import PoolPlan, PoolWriter, Ring
from moba_core.transport.messages_pb2 import Credit, Samples
from moba_core.transport.sockets import Server
from moba_core.transport.wire import WireError

log = logging.getLogger(__name__)

ROOM_POLL_SECONDS = 0.004


def serve(plan: PoolPlan, buffer: Any, address: str) -> None:
    writer = PoolWriter(Ring(plan, buffer))
    dispatchers = Server(address)
    waiting: deque[bytes] = deque()
    while True:
        # Room appears when the learner reads, which sends no message.
        if received := dispatchers.receive(ROOM_POLL_SECONDS if waiting else None):
            peer, message = received
            waiting.append(peer)
            if isinstance(message, Samples):
                try:
                    writer.receive(message)
                except WireError as error:
                    log.warning("dropped a message: %s", error)
        if waiting and writer.has_room:
            dispatchers.send(waiting.popleft(), Credit())

"""A role's line to its host's node."""

import json
import os
import time
from collections.abc import Callable, Mapping
from typing import Any

from google.protobuf.message import Message

from moba_core.transport.addresses import Addresses
from moba_core.transport.messages_pb2 import Beat, Report
from moba_core.transport.sockets import Client

BEAT_SECONDS = 0.5

type Figures = Callable[[], Mapping[str, float]]


class Heartbeat:
    """Call `beat` from the work loop, so that it ends when the work does."""

    def __init__(
        self, addresses: Addresses, totals: Figures = dict, gauges: Figures = dict
    ) -> None:
        self._node, self._totals, self._gauges = Client(addresses.local("node")), totals, gauges
        self._due, self.close = 0.0, self._node.close

    def beat(self) -> Message | None:
        """Returns what the node has said since the last beat, if anything."""
        if (now := time.monotonic()) < self._due:
            return None
        self._due = now + BEAT_SECONDS
        totals = {"seconds": now, "cpu_seconds": time.process_time(), **self._totals()}
        self._node.send(Beat(pid=os.getpid(), totals=totals, gauges=self._gauges()))
        return self._node.receive()


class Reporter:
    """Sends rows of metrics, from one thread."""

    def __init__(self, addresses: Addresses) -> None:
        self._node = Client(addresses.local("node"))
        self.close = self._node.close

    def __call__(self, row: dict[str, Any]) -> None:
        self._node.send(Report(json=json.dumps(row)))

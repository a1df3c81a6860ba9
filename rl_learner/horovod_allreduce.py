"""Summing over the learners through Horovod's gloo ring. Import it only if Horovod is wanted."""

import os
import threading
from contextlib import ExitStack

import torch
from horovod.common.exceptions import HorovodInternalError
from horovod.runner.http.http_server import RendezvousHandler, RendezvousHTTPServer
from horovod.torch import mpi_ops as hvd  # the package itself would hide a broken build
from torch import Tensor

from moba_core.errors import PeerLost
from moba_core.transport.sockets import ip_of
from rl_learner.allreduce import Meeting, gather, interface_of

_ADDRESS, _PORT = "HOROVOD_GLOO_RENDEZVOUS_ADDR", "HOROVOD_GLOO_RENDEZVOUS_PORT"


class HorovodAllreduce:
    """Under horovodrun, the learners meet at its server. Else rank 0 holds one for a moment."""

    def __init__(self, meeting: Meeting) -> None:
        self.rank = meeting.rank
        os.environ["HOROVOD_GLOO_IFACE"] = interface_of(meeting.address)
        os.environ["HOROVOD_GLOO_TIMEOUT_SECONDS"] = str(round(meeting.seconds))
        is_ours, place = _ADDRESS not in os.environ, ""
        with ExitStack() as cleanup:
            if is_ours and not self.rank:
                server = RendezvousHTTPServer((ip_of(meeting.address), 0), RendezvousHandler, False)
                threading.Thread(target=server.serve_forever, daemon=True).start()
                cleanup.enter_context(server)
                cleanup.callback(server.shutdown)
                place = "{}:{}".format(*server.server_address)
            try:
                self._store, places = gather(meeting, place)
                if is_ours:
                    os.environ.update(_as_horovodrun_would(meeting, places[0]))
                hvd.init()
            except (RuntimeError, ValueError) as error:
                raise PeerLost(f"could not meet the other learners: {error}") from error
            self.sum(torch.zeros(1))  # after which nobody needs the server

    def sum(self, tensor: Tensor) -> Tensor:
        try:
            total: Tensor = hvd.allreduce_(tensor.cpu(), op=hvd.Sum, name=f"sum-{tensor.numel()}")
        except HorovodInternalError as error:
            raise PeerLost(f"lost another learner: {error}") from error
        return total.to(tensor.device)


def _as_horovodrun_would(meeting: Meeting, place: str) -> dict[str, str]:
    """Each learner counts as a host of its own, which makes one plain ring."""
    rank, size = meeting.rank, meeting.learners
    values = {"RANK": rank, "SIZE": size, "CROSS_RANK": rank, "CROSS_SIZE": size}
    values |= {"LOCAL_RANK": 0, "LOCAL_SIZE": 1}
    words = {"HOSTNAME": f"rank{rank}", "CONTROLLER": "gloo", "CPU_OPERATIONS": "gloo"}
    return {
        **{f"HOROVOD_{name}": str(value) for name, value in (values | words).items()},
        **dict(zip((_ADDRESS, _PORT), place.split(":"), strict=True)),
    }

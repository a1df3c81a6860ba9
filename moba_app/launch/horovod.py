"""What a launcher must know of Horovod, without loading it."""

import os
from importlib.util import find_spec

from moba_app.launch.cluster import Cluster
from moba_core.errors import UserError
from moba_core.transport.addresses import Host


def require_engine(engine: str) -> None:
    if engine == "horovod" and not find_spec("horovod"):
        raise UserError("learner.allreduce is horovod, which is not installed; run make horovod")


def host_of_this_rank(cluster: Cluster) -> Host:
    """Under horovodrun, its ranks are the hosts with learners, in the file's order."""
    if "HOROVOD_RANK" not in os.environ:
        raise UserError("name this host: moba cluster node FILE NAME")
    ranks, learning = int(os.environ["HOROVOD_SIZE"]), cluster.learning
    if [host.learners for host in learning] != [1] * ranks:
        raise UserError(f"horovodrun's {ranks} ranks need as many hosts with one learner each")
    return learning[int(os.environ["HOROVOD_RANK"])]

"""A real Slurm with two nodes, inside one test host. It needs root and Debian's packages."""

import os
import shutil
import socket
import subprocess

import pytest

from tests.command import wait_until
from tests.hosts import run

needs_slurm = pytest.mark.skipif(
    not (shutil.which("slurmctld") and shutil.which("slurmd") and os.geteuid() == 0),
    reason="needs root and Slurm",
)

CONFIG = """ClusterName=test
SlurmctldHost={machine}({address})
SlurmctldPort=6817
SlurmUser=root
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd-%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=bf_interval=1,sched_interval=1,batch_sched_delay=0
NodeName=one NodeHostname={machine} NodeAddr={address} Port=6818 CPUs=4
NodeName=two NodeHostname={machine} NodeAddr={address} Port=6819 CPUs=4
PartitionName=main Nodes=one,two Default=YES
PartitionName=cpu Nodes=two
"""


def start_slurm(hosts, name):
    """Returns a function that runs a command there. The daemons end with the host."""
    folder, machine = hosts.folder / name, socket.gethostname().partition(".")[0]
    config = CONFIG.format(machine=machine, folder=folder, address=hosts.addresses[name])
    (folder / "slurm.conf").write_text(config)
    # Unused, but left to itself slurmd would look for the machine's control groups.
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    for node in ("one", "two"):
        (folder / f"spool-{node}").mkdir()
    there = [*hosts.inside(name), "env", f"SLURM_CONF={folder}/slurm.conf"]
    run("mungekey", "--keyfile", folder / "munge.key")
    files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "log", "pid", "seed")]
    munged = ["munged", "--force", f"--socket={folder}/munge.socket", *files]
    for daemon in (munged, ["slurmctld"], ["slurmd", "-N", "one"], ["slurmd", "-N", "two"]):
        subprocess.run([*there, *daemon], check=True)
    wait_until(lambda: run(*there, "sinfo", "-hNp", "main", "-o", "%t").split() == ["idle"] * 2, 60)
    return lambda *words: run(*there, *words)

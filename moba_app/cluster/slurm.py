"""Writing and submitting a Slurm batch job. Its nodes must share the run's file system."""

import shlex
import subprocess
from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveInt

from moba_app.cluster import MOBA
from moba_app.launch.journal import DEFAULT_PARENT
from moba_app.launch.machine import on_cluster
from moba_app.launch.resuming import check_resumable
from moba_app.launch.saved_config import save_config
from moba_app.launch.seeding import with_network_of_init
from moba_app.launch.training import checked_spec
from moba_core.config import Config
from moba_core.errors import UserError
from moba_core.files import check_writable, is_vacant, new_numbered_folder, numbered_folders
from moba_core.run_folder import RunFolder
from moba_core.toml_file import Table
from moba_core.transport.keys import Key

KEY_FILE = "cluster.key"

_Line = Annotated[str, Field(pattern=r"^[^\n\r]*$")]


class Site(Table):
    """What a cluster asks of any job."""

    partition: _Line = ""
    account: _Line = ""
    time: _Line = ""
    sbatch: tuple[_Line, ...] = ()
    """More options, such as `--mem=8G`."""
    setup: tuple[str, ...] = ()
    """Shell lines to run first, such as `module load cuda`."""

    def options(self, partition: str, gpus: int = 0) -> list[str]:
        named = {"partition": partition, "account": self.account, "time": self.time}
        named["gres"] = f"gpu:{gpus}" if gpus else ""
        return [*(f"--{key}={value}" for key, value in named.items() if value), *self.sbatch]

    def script(self, options: list[str], launch: str) -> str:
        directives = [f"#SBATCH {shlex.quote(option)}" for option in options]
        return "\n".join(["#!/bin/bash -l", *directives, "set -e", *self.setup, launch])


class Allocation(Site):
    nodes: PositiveInt = 1
    """With learners."""
    gpus: NonNegativeInt = 0
    """On each of those."""
    learners: NonNegativeInt = 0
    """On each of those; 0 means one per GPU, or else one."""
    ai_servers: NonNegativeInt = 1
    """On each of those."""
    cpu_nodes: NonNegativeInt = 0
    """With AI servers alone."""
    cpu_ai_servers: PositiveInt = 1
    cpu_partition: _Line = ""

    @property
    def node_learners(self) -> int:
        return self.learners or self.gpus or 1


def submit(
    allocation: Allocation,
    config: Config,
    out: str | Path | None = None,
    resume: bool = False,
    dry_run: bool = False,
) -> str:
    """Submit the job, and say where it is. With `dry_run`, write nothing and return its script."""
    run = _run_folder(out, resume)
    config = with_network_of_init(config)
    _check(allocation, config)
    if resume:
        check_resumable(run, config)
    job = new_numbered_folder(_jobs_of(run))
    script = batch_script(allocation, job, run)
    if dry_run:
        return script
    sbatch(script, "--test-only")  # so that a refusal leaves no folder behind
    check_writable(job)
    job.mkdir(parents=True)
    run.mkdir(exist_ok=True)
    Key.new().save(job / KEY_FILE)
    save_config(RunFolder(job), config)
    (job / "job.sh").write_text(script, encoding="utf-8")
    return f"{sbatch(script)}\nIt trains in {run}, and its output is in {job}"


def batch_script(allocation: Allocation, job: Path, run: Path) -> str:
    a = allocation
    groups = [(a.nodes, a.partition, a.gpus, a.node_learners, a.ai_servers)]
    if a.cpu_nodes:
        groups.append((a.cpu_nodes, a.cpu_partition or a.partition, 0, 0, a.cpu_ai_servers))
    options = job_options("moba", job / "output.log")
    steps = []
    for index, (nodes, partition, gpus, learners, ai_servers) in enumerate(groups):
        size = [
            f"--nodes={nodes}",
            "--ntasks-per-node=1",
            f"--cpus-per-task={learners + ai_servers}",
        ]
        options += ["hetjob"] if index else []
        options += [*size, *a.options(partition, gpus)]
        task = [*MOBA, "cluster", "task", job, run]
        counts = [a.nodes + a.cpu_nodes, learners, ai_servers]
        steps.append(shlex.join(map(str, [size[-1], *task, *counts])))
    return a.script(options, "exec srun --kill-on-bad-exit=1 --label " + " : ".join(steps))


def job_options(name: str, log: Path) -> list[str]:
    output = str(log).replace("%", "%%")
    return [f"--job-name={name}", f"--output={output}", "--open-mode=append", "--requeue"]


def _jobs_of(run: Path) -> Path:
    """Beside the run, so that sharing a run never shares a key."""
    return run.with_name(f"{run.name}.slurm")


def _run_folder(out: str | Path | None, resume: bool) -> Path:
    if out is None:
        numbered = numbered_folders(DEFAULT_PARENT)
        out = next(path for path in numbered if not (path.exists() or _jobs_of(path).exists()))
    run = Path(out).expanduser().resolve()
    if not resume and (not is_vacant(run) or _jobs_of(run).exists()):
        raise UserError(f"{out} is already in use; add --resume, or choose a new folder with --out")
    return run


def _check(a: Allocation, config: Config) -> None:
    """Find now what would otherwise fail after hours in the queue."""
    ai_servers = a.nodes * a.ai_servers + a.cpu_nodes * a.cpu_ai_servers
    if not ai_servers:
        raise UserError("the job has no AI server; raise --ai-servers or --cpu-nodes")
    checked_spec(on_cluster(config, a.nodes * a.node_learners, ai_servers))


def sbatch(script: str, *options: str) -> str:
    try:
        ended = subprocess.run(["sbatch", *options], input=script, capture_output=True, text=True)
    except FileNotFoundError:
        raise UserError("sbatch was not found; --dry-run prints the job's script") from None
    if ended.returncode:
        raise UserError(f"Slurm refused the job: {ended.stderr.strip()}")
    return ended.stdout.strip()

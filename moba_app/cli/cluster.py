"""`moba cluster`."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from moba_app.cli.options import Account, DryRun, Partition, Sbatch, Setup, TimeLimit
from moba_app.cli.run_options import RunOptions
from moba_app.cli.shared import taking
from moba_app.cli.train import program, run_training

if TYPE_CHECKING:
    from moba_app.cluster.ssh import Outcome

app = typer.Typer(help="Train across several machines.", rich_markup_mode=None)

File = Annotated[Path, Argument(help="The cluster file. Its key lies beside it.")]
OnlyHere = Annotated[
    str | None, Argument(help="Do only this host's part, here.  [default: every host's, by ssh]")
]


@app.command()
def init(file: Annotated[Path, Argument(help="What to call it.")] = Path("cluster.toml")) -> None:
    """Write a commented cluster file, and its key."""
    from moba_app.launch.cluster import init_cluster

    print("Wrote", " and ".join(map(str, init_cluster(file))))
    print(
        f"\nName your hosts in it, and then:\n  {program()} cluster check {shlex.quote(str(file))}"
    )


@app.command()
def check(
    file: File,
    name: OnlyHere = None,
    wait: Annotated[float, Option(min=2, help="With NAME, seconds to wait for the others.")] = 30,
    horovod: Annotated[bool, Option("--horovod", help="Try its allreduce, not torch's.")] = False,
) -> None:
    """Say what would stop a launch: ports, keys, versions, GPUs or the allreduce."""
    from moba_app.cluster import ssh
    from moba_app.cluster.check import check_host
    from moba_app.launch.cluster import load_cluster

    if name is None:
        return _show(ssh.check(file, horovod))
    problems = check_host(load_cluster(file), name, wait, "horovod" if horovod else "torch")
    print("\n".join(problems) or "ready")
    raise typer.Exit(bool(problems))


@app.command()
@taking(RunOptions)
def node(
    options: RunOptions,
    file: File,
    name: Annotated[
        str | None, Argument(help="This host's name in the file; horovodrun needs none.")
    ] = None,
) -> None:
    """Run this host's roles. Only the head, the file's first host, reads the options."""
    from moba_app.launch.cluster import load_cluster
    from moba_app.launch.horovod import host_of_this_rank
    from moba_app.launch.member import join

    cluster = load_cluster(file)
    host = cluster.host(name) if name else host_of_this_rank(cluster)
    if host == cluster.head:
        config = options.resolve(*([] if name else ["learner.allreduce=horovod"]))
        run_training(config, options.out, options.resume, cluster)
    else:
        join(cluster, host.name, file.with_name(f"{host.name}-node"), say)


@app.command()
@taking(RunOptions)
def up(
    options: RunOptions,
    file: File,
    name: OnlyHere = None,
) -> None:
    """Start every host that is not running, in the background. --out is a path on the head."""
    from moba_app.cluster import background, ssh
    from moba_core.config import load_config

    if name is None:
        config = load_config(options.preset, options.config, options.changes)
        return _show(ssh.up(file, config, options.out, options.resume))
    given = [(key, getattr(options, key)) for key in ("preset", "config", "out")]
    given += [("set", change) for change in options.changes]
    words = [f"--{option}={value}" for option, value in given if value]
    print(background.start(file, name, words + ["--resume"] * options.resume))


@app.command()
def down(file: File, name: OnlyHere = None) -> None:
    """Save a checkpoint, and stop every host."""
    from moba_app.cluster import background, ssh

    if name is None:
        return _show(ssh.down(file))
    print(background.stop(file, name))


@app.command()
@taking(RunOptions)
def slurm(
    options: RunOptions,
    nodes: Annotated[int, Option(help="Nodes with learners.")] = 1,
    gpus: Annotated[int, Option(help="GPUs on each of those.")] = 0,
    learners: Annotated[int, Option(help="On each of those; 0 is one per GPU, or one.")] = 0,
    ai_servers: Annotated[int, Option(help="On each of those.")] = 1,
    cpu_nodes: Annotated[int, Option(help="More nodes, with AI servers alone.")] = 0,
    cpu_ai_servers: Annotated[int, Option(help="On each of these.")] = 1,
    partition: Partition = "",
    cpu_partition: Annotated[str, Option(help="That of --cpu-nodes, if it is another.")] = "",
    account: Account = "",
    time: TimeLimit = "",
    sbatch: Sbatch = None,
    setup: Setup = None,
    dry_run: DryRun = False,
) -> None:
    """Submit a Slurm job. If it is requeued, it resumes."""
    own = dict(locals())
    from moba_app.cluster.slurm import Allocation, submit
    from moba_core.toml_file import validate

    given = {key: own[key] for key in Allocation.model_fields if own[key] is not None}
    allocation, config = validate(Allocation, given, "options"), options.resolve()
    print(submit(allocation, config, options.out, options.resume, dry_run))


@app.command(hidden=True)
def task(job: Path, run: Path, tasks: int, learners: int, ai_servers: int) -> None:
    """What a Slurm job runs on each node."""
    from moba_app.cluster.discovery import discover, this_start
    from moba_app.launch.member import join
    from moba_core.config import load_config
    from moba_core.run_folder import RunFolder

    cluster, host = discover(job, tasks, learners, ai_servers)
    ended = this_start(job) / "ended"  # for a node that comes too late to be told
    if host == cluster.head:
        config = load_config(file=RunFolder(job).config)
        run_training(config, run, RunFolder(run).description.exists(), cluster)
        ended.touch()
    else:
        join(cluster, host.name, job / host.name, say, ended.exists)


def say(news: str) -> None:
    print(news, file=sys.stderr)


def _show(outcomes: list[Outcome]) -> None:
    width = max(len(outcome.host) for outcome in outcomes)
    for host, _, text in outcomes:
        for line in text.splitlines():
            print(f"{host:<{width}}  {line}")
    raise typer.Exit(not all(outcome.ok for outcome in outcomes))

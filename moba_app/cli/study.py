"""`moba bench clip`, `ablate` and `run`."""

import json
import shlex
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from moba_app.cli.options import Account, AsJson, DryRun, Partition, Sbatch, Setup, TimeLimit
from moba_app.cli.shared import taking
from moba_app.cli.table import print_table
from moba_app.studies.experiment import BUNDLED
from moba_core.errors import UserError

if TYPE_CHECKING:
    from moba_app.studies.experiment.forecast import Forecast

SLURM_TASKS = 16


@dataclass(frozen=True)
class Options:
    """Those that all three commands take."""

    out: Annotated[Path | None, Option(help="Its folder.  [default: runs/studies/NAME]")] = None
    workers: Annotated[
        int | None, Option(help=f"Cells at once.  [default: all cores; {SLURM_TASKS} on Slurm]")
    ] = None
    forecast: Annotated[bool, Option(help="Print the expected time first.")] = True
    as_json: AsJson = False
    slurm: Annotated[bool, Option("--slurm", help="Submit it as a Slurm array.")] = False
    partition: Partition = ""
    account: Account = ""
    time: TimeLimit = ""
    sbatch: Sbatch = None
    setup: Setup = None
    dry_run: DryRun = False


@taking(Options)
def clip(
    options: Options,
    quick: Annotated[bool, Option("--quick", help="Five minutes, which show little.")] = False,
) -> None:
    """Compare dual-clip with plain PPO, from fresh samples to stale and reused ones."""
    _start(BUNDLED / ("clip-quick.toml" if quick else "clip.toml"), options)


@taking(Options)
def ablate(options: Options) -> None:
    """The paper's ablations: masks, attention, the LSTM, rollouts and starts."""
    _start(BUNDLED / "ablate.toml", options)


@taking(Options)
def run(options: Options, file: Annotated[Path, Argument(help="A study's TOML file.")]) -> None:
    """Run your own study. The same command goes on after an interruption."""
    _start(file.expanduser(), options)


def _start(file: Path, options: Options) -> None:
    from moba_app.cluster.slurm import Site

    site = {key: given for key in Site.model_fields if (given := getattr(options, key))}
    if options.slurm:
        return _submit(file, options, site)
    if site or options.dry_run:
        raise UserError(f"--{next(iter(site), 'dry-run')} needs --slurm")
    _run_here(file, options)


def _run_here(file: Path, options: Options) -> None:
    from moba_app.cli.progress import show_progress
    from moba_app.studies.experiment import tables
    from moba_app.studies.experiment.runner import folder_of, run_study

    folder = folder_of(file, options.out)
    with show_progress(1) as update:
        results = run_study(
            file,
            folder,
            options.workers,
            _tell if options.forecast else None,
            lambda done, cells: update(done / cells, f"{done} of {cells} cells"),
        )
    if options.as_json:
        print(json.dumps(asdict(results)))
        return
    print(f"{results.title}, by {tables.MEASURES[results.primary]}\n")
    print_table(*tables.comparisons(results))
    print("", *map(tables.verdict, results.comparisons), *filter(None, [results.note]), sep="\n")
    print(f"\nThe report is {shlex.quote(str(folder / 'report.html'))}")


def _submit(file: Path, options: Options, site: dict[str, Any]) -> None:
    from moba_app.cluster.array import array_script
    from moba_app.cluster.slurm import Site, sbatch
    from moba_app.studies.experiment.forecast import forecast
    from moba_app.studies.experiment.runner import claim_folder, prepare
    from moba_core.toml_file import validate

    if options.as_json:
        raise UserError("--json cannot go with --slurm; the array writes results.json")
    tasks = SLURM_TASKS if options.workers is None else options.workers
    plan = prepare(file, options.out, tasks)
    tasks = min(tasks, len(plan.cells()))
    script = array_script(validate(Site, site, "options"), file, plan.folder, tasks)
    if options.dry_run:
        return print(script)
    sbatch(script, "--test-only")  # so that a refusal leaves no folder behind
    claim_folder(plan)
    if options.forecast:
        _tell(forecast(plan, tasks))
    print(f"{sbatch(script)}\nIts report will be in {plan.folder}")


def _tell(forecast: Forecast) -> None:
    minutes = max(round(forecast.seconds / 60), 1)
    expected = f"{minutes} min" if minutes < 100 else f"{minutes / 60:.1f} hours"
    if forecast.cells_left:
        print(
            f"{forecast.cells_left} of {forecast.cells} cells to run, {forecast.workers} at a "
            f"time: about {expected}. If it is stopped, the same command goes on.",
            file=sys.stderr,
        )

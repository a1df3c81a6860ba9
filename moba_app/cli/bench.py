"""`moba bench`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from moba_app.cli import study
from moba_app.cli.options import PLAYER, AsJson, ConfigFile, Preset, Settings
from moba_app.cli.run_options import Lockstep, RunOptions
from moba_app.cli.shared import taking
from moba_app.cli.table import print_table
from moba_app.cli.train import training_progress

if TYPE_CHECKING:
    from moba_app.studies.speed import SizeSpeed

app = Typer(help="Measure the system, and compare ways of training.", rich_markup_mode=None)
for study_command in (study.clip, study.ablate, study.run):
    app.command()(study_command)


@app.command()
@taking(RunOptions)
def exploit(
    options: RunOptions,
    player: Annotated[str, Argument(help=PLAYER)],
    games: Annotated[int, Option(help="Played at the end; an even number.")] = 400,
    lockstep: Lockstep = False,
    as_json: AsJson = False,
) -> None:
    """Train a fresh opponent against a frozen player, for 10M samples, and report its wins."""
    from moba_app.studies.exploit import exploit

    config = options.resolve(lockstep=lockstep, preset="exploit")
    with training_progress(config) as on_progress:
        found = exploit(player, config, options.out, games, on_progress, resume=options.resume)
    if as_json:
        print(json.dumps(asdict(found)))
        return
    score, (low, high) = found.score, found.score.interval
    print(f"after {found.samples:,} samples, {found.run} against {player}:")
    print(f"won {score.wins}, drew {score.draws}, lost {score.losses}")
    print(f"win rate {score.win_rate:.1%} (95% interval {low:.1%} to {high:.1%})")


@app.command()
def speed(
    preset: Preset = "laptop",
    config: ConfigFile = None,
    settings: Settings = None,
    seconds: Annotated[float, Option(help="Timed in each of the six runs.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Time each stage of training and the whole pipeline, at three sizes."""
    from moba_app.cli.progress import show_progress
    from moba_app.studies.speed import SIZES, measure_speed
    from moba_core.config import load_config

    resolved = load_config(preset, config, settings or [])
    with show_progress(2 * len(SIZES)) as update:
        result = measure_speed(resolved, seconds, update)
    if as_json:
        print(json.dumps(asdict(result)))
        return
    columns = [_column(size) for size in result.sizes]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table(["", *SIZES], rows, text_columns=1)
    run = result.sizes[0].pipeline
    print(
        f"\n{run.parameters:,} parameters, {run.precision} on {run.device}, {result.cores} cores. "
        f"The bottleneck is the {result.bottleneck} stage."
    )


def _column(size: SizeSpeed) -> dict[str, str]:
    lockstep, pipeline = size.lockstep, size.pipeline
    return {
        "games": f"{size.games:,}",
        "batch": f"{size.batch_samples:,}",
        "Lockstep, CPU microseconds per sample": "",
        **{f"  {stage}": f"{spent:.2f}" for stage, spent in lockstep.microseconds.items()},
        "Lockstep, samples per CPU-second": f"{lockstep.samples_per_cpu_second:,.0f}",
        "Pipeline, samples per CPU-second": f"{pipeline.samples_per_cpu_second:,.0f}",
        "  samples per second": f"{pipeline.samples_per_second:,.0f}",
        "  cores busy": f"{pipeline.busy:.0%}",
        "  memory, MB": f"{pipeline.memory_mb:,.0f}",
        "  seconds to the first update": f"{pipeline.first_update_seconds:.1f}",
        "Bytes per step on the wire": f"{lockstep.wire_bytes_per_step:.0f}",
    }

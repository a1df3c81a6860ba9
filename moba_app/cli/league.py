"""`moba league`."""

import json
import shlex
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from moba_app.cli.options import AsJson
from moba_app.cli.run_options import Lockstep, RunOptions
from moba_app.cli.shared import taking
from moba_app.cli.train import INTERRUPTED, program

if TYPE_CHECKING:
    from moba_app.league.standings import Standings

app = typer.Typer(help="Train heroes that are hard to exploit.", rich_markup_mode=None)


@app.command()
@taking(RunOptions)
def train(
    options: RunOptions,
    cluster: Annotated[
        Path | None, Option(metavar="FILE", help="Train on these hosts, as their head.")
    ] = None,
    lockstep: Lockstep = False,
) -> None:
    """Train main agents and their exploiters. The preset is league, and --samples counts all."""
    from moba_app.cli.progress import show_progress
    from moba_app.launch.cluster import load_cluster
    from moba_app.league.record import load_record
    from moba_app.league.training import train_league

    config = options.resolve(lockstep=lockstep, preset="league")
    began = time.monotonic()
    hosts = None if cluster is None else load_cluster(cluster)
    with show_progress(config.run.samples) as update:
        said = False

        def on_progress(folder: Path, samples: int, training: str) -> None:
            nonlocal said
            if not said:
                said = True
                print(f"Training in {folder}. Ctrl-C saves and stops.", file=sys.stderr)
            update(samples, f"{samples / 1e6:.1f}M samples, {training or 'rating the players'}")

        folder = train_league(
            config, options.out, on_progress, resume=options.resume, cluster=hosts
        )

    record, name = load_record(folder), shlex.quote(str(folder))
    print(f"{record.samples:,} of {config.run.samples:,} samples in whole turns")
    print(f"{len(record.players)} players frozen\n\nNext:")
    if record.rated():
        print(f"  {program()} league show {name}")
    if record.samples < config.run.samples or next(record.unplayed(), None):
        print(f"  {program()} league train --resume --out {name}")
        is_time_up = 0 < 60 * config.run.minutes <= time.monotonic() - began
        raise typer.Exit(0 if is_time_up else INTERRUPTED)


@app.command()
def show(
    run: Annotated[Path, Argument(help="A league's folder.")],
    plots: Annotated[
        Path | None, Option(metavar="DIR", help="Draw the matrix and Elo over time here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the payoff matrix, Elo over time, the Nash mixture and any cycles."""
    from moba_app.league.standings import read_standings

    standings = read_standings(run)
    if plots:
        from moba_app.league.plots import save_plots

        print("Saved", *save_plots(standings, plots), sep="\n  ", file=sys.stderr)
    print(json.dumps(asdict(standings)) if as_json else _page(standings))


def _page(standings: Standings) -> str:
    from moba_app.cli.table import table_text

    players = standings.players
    numbers = [str(number) for number in range(1, len(players) + 1)]
    rows = [
        [
            *(number, player.name, f"{player.samples / 1e6:.4g}M", f"{player.elo:.0f}"),
            "{:.0f} to {:.0f}".format(*player.interval),
            f"{player.nash:.0%}" if player.nash else "",
            *("-" if number == n else f"{100 * x:.0f}" for n, x in zip(numbers, row, strict=True)),
        ]
        for number, player, row in zip(numbers, players, standings.scores, strict=True)
    ]
    for name, member in standings.members.items():
        scores = (member["scores"].get(player.name) for player in players)
        cells = ("" if score is None else f"{100 * score:.0f}" for score in scores)
        rows.append(["", f"{name}, in training", "", "", "", "", *cells])
    cycles = [" > ".join([*cycle, cycle[0]]) for cycle in standings.cycles]
    return "\n".join(
        [
            table_text(
                ["", "player", "frozen at", "Elo", "95% interval", "Nash", *numbers], rows, 2
            ),
            "\nNumbered columns: the row's share of the points against that player, in % of "
            f"{standings.ladder.games} games,\nor of its latest games in training. "
            "bot:normal has 1000 Elo.\n",
            "Cycles:\n  " + "\n  ".join(cycles) if cycles else "No cycles.",
        ]
    )

"""`moba ladder`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from moba_app.cli.options import PLAYER, AsJson, MapFile, Seed, hero_names


def command(
    players: Annotated[list[str], Argument(help=f"{PLAYER} A lone run means its snapshots.")],
    games: Annotated[int, Option(help="Between each two players; an even number.")] = 100,
    seed: Seed = 0,
    hero: Annotated[
        str | None,
        Option(help="For everybody: a name, a .toml file or all.  [default: as trained]"),
    ] = None,
    map: MapFile = None,
    snapshots: Annotated[int, Option(help="The most to rate from a lone run.")] = 10,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="For numbers and plots.  [default for a run: RUN/ladders/NNN]"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rate players by a round robin, with bot:normal at 1000 Elo."""
    from moba_app.arena.ladder import lone_run, rate
    from moba_app.arena.ladder_report import label, save_ladder
    from moba_app.cli.progress import show_progress
    from moba_app.cli.table import print_table
    from moba_core.files import check_writable

    run = lone_run(players)
    if folder := out or (run and run.new_ladder()):
        check_writable(folder.expanduser())
    with show_progress(1) as update:
        ladder = rate(
            players,
            games,
            seed,
            lambda share: update(share, "playing"),
            hero=None if hero is None else hero_names(hero),
            map=map,
            snapshots=snapshots,
        )

    if as_json:
        print(json.dumps(asdict(ladder)))
    else:
        numbers = [str(number) for number in range(1, len(ladder.players) + 1)]
        rows = [
            [
                number,
                label(player),
                f"{player.elo:.0f}",
                "{:.0f} to {:.0f}".format(*player.interval),
                f"{player.worst_win_rate:.0%}",
                *("-" if rate is None else f"{100 * rate:.0f}" for rate in rates),
            ]
            for number, player, rates in zip(numbers, ladder.players, ladder.win_rates, strict=True)
        ]
        print_table(["", "player", "Elo", "95% interval", "worst", *numbers], rows, 2)
        print(f"\nNumbered columns: the row's wins against that player, in % of {games} games.")
    if folder:
        print("Saved", *save_ladder(ladder, folder), sep="\n  ", file=sys.stderr)

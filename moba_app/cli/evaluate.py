"""`moba eval`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from moba_app.cli.options import PLAYER, Apm, AsJson, MapFile, Seed

_COLUMNS = {
    "kills": ".1f",
    "deaths": ".1f",
    "last_hits": ".1f",
    "gold": ".0f",
    "skill_accuracy": ".0%",
    "hero_accuracy": ".0%",
}


def command(
    a: Annotated[str, Argument(help=PLAYER)],
    b: Annotated[str, Argument(help="Its opponent, named likewise.")],
    games: Annotated[int, Option(help="An even number.")] = 200,
    seed: Seed = 0,
    heroes: Annotated[
        str | None,
        Option(metavar="A,B", help="Each a name, a .toml file or all.  [default: as trained]"),
    ] = None,
    map: MapFile = None,
    apm: Apm = None,
    record: Annotated[Path | None, Option(metavar="DIR", help="Save replays here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score player A against player B, over pairs of side-swapped games."""
    from moba_app.arena.match import evaluate
    from moba_app.cli.progress import show_progress
    from moba_app.cli.table import print_table

    with show_progress(games) as update:
        done = 0

        def on_finished(count: int) -> None:
            nonlocal done
            done += count
            update(done, f"{done} of {games} games")

        score = evaluate(
            a, b, games, seed, on_finished, heroes=heroes, map=map, record=record, apm=apm
        )

    if as_json:
        print(json.dumps(asdict(score)))
        return
    low, high = score.interval
    minutes, seconds = divmod(round(score.game_seconds), 60)
    print(f"{a} against {b}: won {score.wins}, drew {score.draws}, lost {score.losses}")
    print(f"win rate {score.win_rate:.1%} (95% interval {low:.1%} to {high:.1%})")
    print(f"blue won {score.blue_wins}, red won {score.red_wins}")
    print(f"mean game length {minutes} min {seconds} s\n")
    rows = []
    for name, names, play in zip((a, b), score.heroes, (score, score.enemy), strict=True):
        values = {key: getattr(play, key) for key in _COLUMNS}
        cells = ["-" if x is None else format(x, _COLUMNS[key]) for key, x in values.items()]
        rows.append([name, names[0] if len(names) == 1 else f"{len(names)} heroes", *cells])
    print_table(["per game", "hero", *(key.replace("_", " ") for key in _COLUMNS)], rows, 2)
    if record:
        print(f"\n{games} replays saved in {record}")

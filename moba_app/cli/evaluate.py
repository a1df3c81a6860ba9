"""`moba eval`."""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

_PLAYER = "random, bot:easy, bot:normal, bot:hard, a run folder or an .onnx file."


def command(
    a: Annotated[str, Argument(help=_PLAYER)],
    b: Annotated[str, Argument(help="Its opponent, named likewise.")],
    games: Annotated[int, Option(help="An even number.")] = 200,
    seed: Annotated[int, Option(help="The same seed plays the same games.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score player A against player B, over pairs of side-swapped games."""
    from moba_app.arena.match import evaluate
    from moba_app.cli.progress import show_progress

    with show_progress(games) as update:
        done = 0

        def on_finished(count: int) -> None:
            nonlocal done
            done += count
            update(done, f"{done} of {games} games")

        score = evaluate(a, b, games, seed, on_finished)

    if as_json:
        print(json.dumps(asdict(score)))
        return
    low, high = score.interval
    print(f"{a} against {b}: won {score.wins}, drew {score.draws}, lost {score.losses}")
    print(f"win rate {score.win_rate:.1%} (95% interval {low:.1%} to {high:.1%})")
    print(f"blue won {score.blue_wins}, red won {score.red_wins}")

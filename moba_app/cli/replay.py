"""`moba replay`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from moba_app.cli.options import AsJson, NoBrowser, Port
from moba_app.cli.play import announce


def command(
    file: Annotated[Path, Argument(help="From moba play, or moba eval --record.")],
    gif: Annotated[Path | None, Option(metavar="OUT", help="Draw it into this .gif file.")] = None,
    speed: Annotated[float, Option(help="Of the GIF; 1 is the game's pace.")] = 4.0,
    start: Annotated[float, Option(help="Of the GIF, in the game's seconds.")] = 0.0,
    end: Annotated[float | None, Option(help="Likewise.  [default: the game's end]")] = None,
    verify: Annotated[bool, Option("--verify", help="Simulate it again, and compare.")] = False,
    as_json: AsJson = False,
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """View a replay in your browser, or else draw, verify or describe it."""
    from moba_app.arena import recording
    from moba_app.arena.gif import write_gif
    from moba_app.arena.replay import load_replay
    from moba_app.cli.progress import show_progress

    replay = load_replay(file)
    if verify:
        recording.verify(replay)
    if gif:
        with show_progress(1) as update:
            write_gif(replay, gif, speed, start, end, lambda share: update(share, "drawing"))

    about, length = replay.about, float(replay.scenes["seconds"][-1])
    if as_json:
        facts = {"players", "heroes", "winner", "finished", "seed", "rules_version"}
        print(
            json.dumps(
                about.model_dump(include=facts) | {"game_seconds": length, "verified": verify}
            )
        )
        return
    for side, player, hero in zip(("blue", "red"), about.players, about.heroes, strict=True):
        print(f"{side:<5}{player!r} as {hero!r}")
    minutes, seconds = divmod(round(length), 60)
    ending = f"{about.winner} won" if about.winner else "drawn" if about.finished else "left"
    print(f"{ending} after {minutes} min {seconds} s")
    if verify:
        print(f"verified: all {len(replay.actions):,} decisions give the same game again")
    if gif:
        print(f"drawn in {gif}")
    if not (verify or gif):
        from moba_app.web.serving import view

        view(file, port=port, browser=not no_browser, on_ready=announce)

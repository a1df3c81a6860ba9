"""`moba play`."""

import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from moba_app.cli.options import PLAYER, Apm, MapFile, NoBrowser, Port
from moba_core.errors import UserError


def command(
    against: Annotated[
        str | None, Option(metavar="PLAYER", help=f"{PLAYER}  [default: trained:novice]")
    ] = None,
    watch: Annotated[
        tuple[str, str] | None, Option(metavar="A B", help="Watch two players instead.")
    ] = None,
    hero: Annotated[str | None, Option(help="Yours, or A's: a name or a .toml file.")] = None,
    enemy_hero: Annotated[str | None, Option(help="Likewise.  [default: as trained]")] = None,
    map: MapFile = None,
    apm: Apm = None,
    record: Annotated[Path, Option(metavar="DIR", help="Save replays here.")] = Path("replays"),
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """Play against a hero in your browser, or watch two."""
    if watch and against is not None:
        raise UserError("--watch names both players, so leave out --against")
    from moba_app.web.serving import play

    def on_ready(address: str) -> None:
        announce(address)
        if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # a closed terminal loses no game
            signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))

    blue, red = watch or (None, "trained:novice" if against is None else against)
    play(
        red,
        watch=blue,
        hero=hero,
        enemy_hero=enemy_hero,
        map=map,
        apm=apm,
        record=record,
        port=port,
        browser=not no_browser,
        on_compiling=lambda: print(
            "compiling the game, which takes a minute once", file=sys.stderr
        ),
        on_ready=on_ready,
    )


def announce(address: str) -> None:
    print(f"open {address} (Ctrl-C stops it)", flush=True)

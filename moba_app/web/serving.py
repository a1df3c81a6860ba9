"""Serving the page on loopback, until Ctrl-C."""

import errno
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

from aiohttp import web

from moba_app.arena.replay import load_replay
from moba_app.web.app import game_app, replay_app
from moba_app.web.lobby import Lobby
from moba_core.errors import UserError

HOST, USUAL_PORT = "127.0.0.1", 8642
SLOW_START_SECONDS = 3


def play(
    against: str | Path = "trained:novice",
    *,
    watch: str | Path | None = None,
    hero: str | Path | None = None,
    enemy_hero: str | Path | None = None,
    map: str | Path | None = None,
    apm: int | None = None,
    record: str | Path = "replays",
    port: int | None = None,
    browser: bool = True,
    on_compiling: Callable[[], object] = lambda: None,
    on_ready: Callable[[str], object] = print,
) -> None:
    """Serve games against a player: a person's, or else those of the player to `watch`.

    `on_ready` is given the address. Without a `port`, it takes 8642 or else any that is free.
    """
    lobby = Lobby(against, watch, hero, enemy_hero, map, apm)
    app = game_app(lobby, Path(record).expanduser())
    with _listen(port) as listener:
        slow = threading.Timer(SLOW_START_SECONDS, on_compiling)
        slow.start()
        try:
            lobby.warm_up()
        finally:
            slow.cancel()
        _serve(app, listener, browser, on_ready)


def view(
    replay: str | Path,
    *,
    port: int | None = None,
    browser: bool = True,
    on_ready: Callable[[str], object] = print,
) -> None:
    """Serve the viewer for one replay file."""
    load_replay(replay)
    with _listen(port) as listener:
        _serve(replay_app(Path(replay)), listener, browser, on_ready)


def _listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65535:
        raise UserError("the port must be from 1 to 65535, or 0 for any")
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise UserError(f"cannot serve on port {port}: {cause}; choose another") from None


def _serve(
    app: web.Application, listener: socket.socket, browser: bool, on_ready: Callable[[str], object]
) -> None:
    address = f"http://{HOST}:{listener.getsockname()[1]}"

    def announce(_: object) -> None:
        on_ready(address)
        if browser:  # on a thread, because some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    on_main_thread = threading.current_thread() is threading.main_thread()
    web.run_app(
        app, sock=listener, print=announce, shutdown_timeout=2, handle_signals=on_main_thread
    )

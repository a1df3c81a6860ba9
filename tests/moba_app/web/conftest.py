import asyncio
import threading
from contextlib import ExitStack

import pytest
from aiohttp import web

from moba_app.web import visit
from moba_app.web.app import game_app
from moba_app.web.lobby import Lobby


@pytest.fixture
def hurry(monkeypatch):
    """Makes the server's clock run so many times as fast, from now on."""
    usual = visit.DECISION_SECONDS
    return lambda times: monkeypatch.setattr(visit, "DECISION_SECONDS", usual / times)


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Serves games on a thread, and gives the address. Replays go to `tmp_path / "replays"`."""
    monkeypatch.chdir(tmp_path)
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    def call(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()

    def start(*players, **heroes):
        lobby = Lobby(*players, **heroes)
        lobby.warm_up()
        runner = web.AppRunner(game_app(lobby, tmp_path / "replays"))
        call(runner.setup())
        stack.callback(lambda: call(runner.cleanup()))
        call(web.TCPSite(runner, "127.0.0.1", 0).start())
        return f"http://127.0.0.1:{runner.addresses[0][1]}"

    with ExitStack() as stack:
        stack.callback(thread.join)
        stack.callback(loop.call_soon_threadsafe, loop.stop)
        yield start

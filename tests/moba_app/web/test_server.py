import asyncio
import functools
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import aiohttp
import psutil
import pytest
from yarl import URL

from moba_app.arena.recording import verify
from moba_app.arena.replay import load_replay
from moba_app.web import room
from moba_app.web.lobby import Lobby
from moba_core.players import TRAINED
from tests.browser import served
from tests.command import MOBA, moba, wait_until

START = {"type": "start", "hero": 0, "enemy_hero": 0, "opponent": 3}


def with_client(test):
    """Runs an async test, and gives it `http`."""

    @functools.wraps(test)
    def run(**fixtures):
        async def main():
            async with asyncio.timeout(300), fixtures["http"]() as http:
                await test(**fixtures | {"http": http})

        asyncio.run(main())

    return run


@pytest.fixture
def http():
    return aiohttp.ClientSession


async def until(link, kind, condition=lambda _: True):
    while (message := await link.receive_json())["type"] != kind or not condition(message):
        pass
    return message


async def start_game(http, address, **options):
    link = await http.ws_connect(f"{address}/game", **options)
    await link.send_json(START)
    token = (await until(link, "table"))["token"]
    await until(link, "picture", lambda message: message["picture"]["seconds"] > 0.3)
    return link, token


@with_client
async def test_only_its_own_page_is_answered_on_any_forwarded_port(serve, http):
    address = serve("bot:easy")
    for host in ("localhost:9", "127.0.0.1:1234", "[::1]:8000", "localhost"):
        await start_game(http, address, headers={"Host": host}, origin=f"http://{host}")
    for headers in (
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "example.org:80", "Origin": "http://example.org:80"},
        {"Host": "localhost.example.org"},
    ):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect(f"{address}/game", headers=headers)
        assert (await http.get(f"{address}/offer", headers=headers)).status == 403


@with_client
async def test_the_page_can_name_no_file(serve, http, tmp_path):
    address = serve("bot:easy")
    link, token = await start_game(http, address)
    await link.close()
    wait_until(lambda: list(tmp_path.glob("replays/*.replay")))
    assert (await http.get(f"{address}/page/main.js")).status == 200
    for path in (
        *("page/../app.py", "page/..%2Fapp.py", "page/%2e%2e/app.py", "page/"),
        *("replays/0001.replay/all", "replays/replays%2F0001.replay/all"),
        f"replays/{token}/all",  # it would show the running game without fog
    ):
        assert (await http.get(URL(f"{address}/{path}", encoded=True))).status in (403, 404)


@with_client
async def test_a_malformed_message_is_named_and_the_game_goes_on(serve, http):
    link, _ = await start_game(http, serve("bot:easy"))
    for text, cause in {
        "{": "Invalid JSON",
        "[]": "object",
        '{"type": "fly"}': "'fly'",
        '{"type": "go", "to": [NaN, 0]}': "go.to.0",
        '{"type": "cast", "button": 99}': "cast.button",
        '{"type": "attack", "unit": -1}': "attack.unit",
        '{"type": "start", "hero": 0, "enemy_hero": 0, "opponent": "runs/001"}': "start.opponent",
        '{"type": "start", "hero": 99, "enemy_hero": 0, "opponent": 0}': "no such hero",
    }.items():
        await link.send_str(text)
        assert cause in (await until(link, "error"))["text"]
    await link.send_json({"type": "watch", "view": "all", "speed": 8})
    await until(link, "picture")
    message = await until(link, "picture")
    assert message["takes"] == 4 / 30 and len(message["picture"]["sides"][1]["units"]) == 2
    await link.send_str(" " * 2000)
    async for _ in link:
        pass
    assert link.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


@with_client
async def test_a_closed_tab_leaves_a_replay_and_a_reload_goes_on(serve, http, tmp_path):
    address, path = serve("bot:easy"), tmp_path / "replays" / "0001.replay"
    link, token = await start_game(http, address)
    await link.close()
    wait_until(lambda: path.exists() and path.stat().st_size)
    left = load_replay(path).scenes["seconds"][-1]
    await asyncio.sleep(0.4)

    again = await http.ws_connect(f"{address}/game?token={token}")
    assert (await until(again, "pause"))["paused"]
    assert (await until(again, "picture"))["picture"]["seconds"] == pytest.approx(left, abs=1e-3)
    await again.send_json({"type": "pause", "paused": False})
    await until(again, "picture")
    await again.send_json({"type": "leave"})
    await until(again, "lobby")
    verify(replay := load_replay(path))
    assert replay.scenes["seconds"][-1] > left and list(path.parent.iterdir()) == [path]


@with_client
async def test_tabs_have_their_own_games_and_a_copy_takes_over(serve, http, monkeypatch):
    monkeypatch.setattr(room, "MAX_TABLES", 2)
    address = serve("bot:easy")
    (first, token), (second, other) = [await start_game(http, address) for _ in range(2)]
    copy = await http.ws_connect(f"{address}/game?token={token}")
    async for _ in first:
        pass
    assert first.close_code == 4000 and (await until(copy, "table"))["token"] == token != other

    third = await http.ws_connect(f"{address}/game?token=stale")
    await until(third, "lobby")
    await third.send_json(START)
    assert "2 games are open" in (await until(third, "error"))["text"]
    await second.close()
    await asyncio.sleep(0.3)
    await third.send_json(START)
    await until(third, "table")


@with_client
async def test_a_replay_that_cannot_be_saved_is_reported(serve, hurry, http, tmp_path):
    hurry(1000)
    link = await http.ws_connect(f"{serve('random', 'bot:hard')}/game")
    (tmp_path / "replays").write_text("in the way")
    await link.send_json(START | {"opponent": 0})
    ending = await until(link, "ending")
    assert (ending["winner"], ending["replay"]) == ("blue", None)
    assert "could not be saved" in ending["note"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@with_client
async def test_stopping_the_command_saves_the_game(stop, http, tmp_path):
    command = [MOBA, "play", "--no-browser", "--port", "0"]
    heed = functools.partial(signal.signal, stop, signal.SIG_DFL)  # also under nohup
    options = {"stdout": subprocess.PIPE, "text": True, "preexec_fn": heed}
    with subprocess.Popen(command, cwd=tmp_path, **options) as server:
        try:
            await start_game(http, server.stdout.readline().split()[1])
            listening = psutil.Process(server.pid).net_connections("tcp")
            assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
            server.send_signal(stop)
            assert server.wait(30) == 0
        finally:
            server.kill()
    assert load_replay(tmp_path / "replays" / "0001.replay").about.players[0] == "person"


def test_a_busy_port_is_an_error_only_if_it_was_asked_for(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = moba("play", "--no-browser", "--port", taken.getsockname()[1])
    assert result.returncode == 2 and "in use" in result.stderr
    with served("play", cwd=tmp_path) as first, served("play", cwd=tmp_path) as second:
        assert first != second
    assert not list(tmp_path.iterdir())


def test_the_lobby_offers_the_users_runs_and_heroes(tmp_path, monkeypatch, caplog):
    archer = Path("examples/frost_archer.toml").absolute()
    for run, model in (("001", Path("benchmarks/models/warrior.onnx")), ("002", archer)):
        (folder := tmp_path / "runs" / run / "models").mkdir(parents=True)
        shutil.copy(model, folder / f"{1:013d}.onnx")
    monkeypatch.chdir(tmp_path)
    offer = Lobby("runs/001/", hero=archer).offer()
    names = [opponent["name"] for opponent in offer["opponents"]]
    assert names == [*TRAINED, "bot:easy", "bot:normal", "bot:hard", "runs/001"]
    assert offer["chosen"] == {"hero": 5, "enemy_hero": 4, "opponent": 6}
    assert "runs/002" in caplog.text


@with_client
async def test_the_wheel_serves_a_trained_hero_without_torch(http, tmp_path):
    root, source, site = Path(__file__).parents[3], tmp_path / "source", tmp_path / "site"
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "runs", "replays")
    shutil.copytree(root, source, ignore=unwanted)
    pip = [sys.executable, "-m", "pip", "-q", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--no-index", "--target", site, source], check=True)
    assert sum(path.stat().st_size for path in site.glob("moba_core/trained/*.onnx")) < 20e6
    for path in (root / "moba_app/web/page").rglob("*.*"):
        assert (site / path.relative_to(root)).exists()

    for path in (root / "game_env").rglob("*.py"):  # lend it the compiled rules, to save minutes
        shutil.copystat(path, site / path.relative_to(root))
    for path in (root / "game_env").rglob("*.nb?"):
        (site / path.relative_to(root)).parent.mkdir(exist_ok=True)
        shutil.copy(path, site / path.relative_to(root))
    (site / "torch.py").write_text("raise SystemExit('torch was imported')")
    python = [sys.executable, "-m", "moba_app"]  # from the working folder, before the editable one
    with served("play", "--port", 0, moba=python, cwd=site) as address:
        assert "page/main.js" in await (await http.get(address)).text()
        link = await http.ws_connect(f"{address}/game")
        await link.send_json(START | {"opponent": 2})
        assert (await until(link, "table"))["players"] == ["person", "trained:master"]
        await until(link, "picture", lambda message: message["picture"]["seconds"] > 0.3)

"""The page's routes, and the guard before them."""

import asyncio
import json
from pathlib import Path
from typing import cast, get_args

from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler

from moba_app.arena.replay import load_replay
from moba_app.web import messages
from moba_app.web.lobby import Lobby
from moba_app.web.pictures import View, reel_of
from moba_app.web.room import Room
from moba_app.web.visit import Visit
from moba_core.errors import UserError

PAGE = Path(__file__).parent / "page"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def game_app(lobby: Lobby, folder: Path) -> web.Application:
    """Games are saved in `folder`."""
    replays: dict[str, Path] = {}
    room, sockets = Room(lobby, folder, replays), set[web.WebSocketResponse]()

    async def visit(request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            max_msg_size=messages.MAX_BYTES, heartbeat=20, compress=False, timeout=1
        )
        await socket.prepare(request)
        sockets.add(socket)
        try:
            await Visit(room, socket).run(request.query.get("token", ""))
        finally:
            sockets.discard(socket)
        return socket

    async def close(_: web.Application) -> None:
        for seat in room.seats.values():
            room.save(seat)
        await asyncio.gather(*(each.close(code=WSCloseCode.GOING_AWAY) for each in sockets))

    app = _page(lobby.offer(), replays)
    app.router.add_get("/game", visit)
    app.on_shutdown.append(close)
    return app


def replay_app(path: Path) -> web.Application:
    return _page({"replay": "given"}, {"given": path})


def _page(offer: dict[str, object], replays: dict[str, Path]) -> web.Application:
    async def index(_: web.Request) -> web.FileResponse:
        return web.FileResponse(PAGE / "index.html")

    async def offered(_: web.Request) -> web.Response:
        return web.json_response(offer)

    async def reel(request: web.Request) -> web.Response:
        path, view = replays.get(request.match_info["token"]), request.match_info["view"]
        if not path or view not in get_args(View.__value__):
            raise web.HTTPNotFound(text="This server has no such replay.")
        try:
            text = await asyncio.to_thread(_reel_text, path, cast(View, view))
        except UserError as error:
            raise web.HTTPGone(text=str(error)) from None
        return web.json_response(text=text)

    async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)

    app = web.Application(middlewares=[_only_our_page])
    app.router.add_get("/", index)
    app.router.add_get("/offer", offered)
    app.router.add_get("/replays/{token}/{view}", reel)
    app.router.add_static("/page", PAGE)
    app.on_response_prepare.append(add_headers)
    return app


def _reel_text(path: Path, view: View) -> str:
    return json.dumps(reel_of(load_replay(path), view), separators=(",", ":"))


@web.middleware
async def _only_our_page(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Any port will do, as ssh may forward another. A foreign name may have been rebound to us."""
    name, _, port = request.host.rpartition(":")
    if (name if port.isdigit() else request.host).strip("[]").lower() not in _LOOPBACK:
        raise web.HTTPForbidden(text="moba answers only as localhost or 127.0.0.1.")
    ours = f"http://{request.host}"
    if request.headers.get("Origin", ours) != ours:
        raise web.HTTPForbidden(text="moba answers only its own page.")
    return await handler(request)

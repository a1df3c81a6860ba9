"""One tab's connection: its messages, and the clock that drives its table."""

import asyncio
from typing import Any

from aiohttp import WSMsgType, web

from game_env.moba.controls.commands import Place, Steer
from game_env.moba.state import TICKS_PER_DECISION, TICKS_PER_SECOND
from moba_app.web.messages import Leave, Pause, Point, Start, Watch, parse
from moba_app.web.pictures import View, heading_of
from moba_app.web.room import Room, Seat
from moba_core.errors import UserError

DECISION_SECONDS = TICKS_PER_DECISION / TICKS_PER_SECOND
TAKEN_OVER = 4000  # a close code: the game goes on in another tab


class Visit:
    def __init__(self, room: Room, socket: web.WebSocketResponse) -> None:
        self._room, self._socket = room, socket
        self._seat: Seat | None = None
        self._paused, self._speed = False, 1.0
        self._view: View = "all"
        self._cursor: Place | None = None

    async def run(self, token: str) -> None:
        """Until the socket closes. A game that `token` names goes on, from a pause."""
        try:
            await self._sit(self._room.seats.get(token), paused=True)
            async with asyncio.TaskGroup() as tasks:
                clock = tasks.create_task(self._keep_time())
                await self._listen()
                clock.cancel()
        except* ConnectionError:
            pass
        finally:
            if seat := self._own_seat():
                seat.socket = None
                self._room.save(seat)

    def _own_seat(self) -> Seat | None:
        return self._seat if self._seat and self._seat.socket is self._socket else None

    async def _sit(self, seat: Seat | None, paused: bool) -> None:
        self._seat, self._paused = seat, paused
        if not seat:
            return await self._send("lobby")
        before, seat.socket = seat.socket, self._socket
        if person := seat.table.person:
            person.obey(Steer(x=0, y=0))  # no key is held in a page that has just loaded
        heading = heading_of(seat.table.about())
        await self._send(
            "table", **heading, token=seat.token, chosen=seat.chosen, playing=bool(person)
        )
        await self._send("pause", paused=paused)
        await self._show(seat)
        if before is not None:
            await before.close(code=TAKEN_OVER)

    async def _listen(self) -> None:
        async for message in self._socket:
            if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                try:
                    await self._answer(message.data)
                except UserError as error:
                    await self._send("error", text=str(error))

    async def _answer(self, text: str | bytes) -> None:
        message, seat = parse(text), self._own_seat()
        match message:
            case Start() | Leave():
                chosen = message.model_dump(exclude={"type"})
                table = self._room.lobby.open_table(**chosen) if chosen else None
                if seat:
                    self._room.close(seat)
                    seat.socket = None
                await self._sit(self._room.open(table, chosen) if table else None, paused=False)
            case Pause(paused=paused):
                self._paused = paused
                await self._send("pause", paused=paused)
            case Watch():
                self._view, self._speed = message.view, message.speed
                if seat and self._paused:
                    await self._show(seat)
            case Point(at=place):
                self._cursor = place
                if seat and seat.table.person:
                    await self._send("aims", aims=seat.table.aims(place))
            case _ if seat and (person := seat.table.person):
                if reason := person.obey(message):
                    await self._send("notice", text=reason)

    async def _keep_time(self) -> None:
        """A decision that comes late is not made up for: the game would jump."""
        loop = asyncio.get_running_loop()
        due = loop.time()
        while True:
            due = max(due + self._period(), loop.time())
            await asyncio.sleep(due - loop.time())
            if (seat := self._own_seat()) and not (self._paused or seat.table.finished):
                seat.table.step()
                await self._show(seat)

    def _period(self) -> float:
        watching = self._seat and not self._seat.table.person
        return DECISION_SECONDS / (self._speed if watching else 1)

    async def _show(self, seat: Seat) -> None:
        table, more = seat.table, {}
        if person := table.person:
            goal = None if person.goal is None else person.goal.tolist()
            more = {"aims": table.aims(self._cursor), "goal": goal, "quarry": person.quarry}
        await self._send("picture", picture=table.picture(self._view), takes=self._period(), **more)
        if table.finished:
            failure = self._room.save(seat)
            await self._send(
                "ending",
                winner=table.about().winner,
                picture=table.picture("all"),
                replay=None if failure else seat.token,
                note=failure or f"Saved as {table.path}",
            )

    async def _send(self, kind: str, **fields: Any) -> None:
        await self._socket.send_json({"type": kind, **fields})

"""What outlives a connection: the open tables, and the replays that the page may ask for."""

import logging
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web

from moba_app.arena.recording import Recorder
from moba_app.web.lobby import Lobby
from moba_app.web.table import Table
from moba_core.errors import UserError

MAX_TABLES = 16


@dataclass
class Seat:
    """A table, and the tab that is at it. A tab that reloads finds it again by its token."""

    table: Table
    chosen: dict[str, int]  # in the lobby, for a rematch
    socket: web.WebSocketResponse | None = None
    token: str = field(default_factory=secrets.token_urlsafe)


class Room:
    def __init__(self, lobby: Lobby, folder: Path, replays: dict[str, Path]) -> None:
        self.lobby, self._recorder, self._replays = lobby, Recorder(folder), replays
        self.seats: dict[str, Seat] = {}

    def open(self, table: Table, chosen: dict[str, int]) -> Seat:
        if len(self.seats) >= MAX_TABLES:
            left = next((seat for seat in self.seats.values() if seat.socket is None), None)
            if left is None:
                raise UserError(f"{MAX_TABLES} games are open already; close one of their tabs")
            self.close(left)
        seat = Seat(table, chosen)
        self.seats[seat.token] = seat
        return seat

    def close(self, seat: Seat) -> None:
        self.save(seat)
        del self.seats[seat.token]

    def save(self, seat: Seat) -> str | None:
        """Save the game so far, and return what went wrong. A finished game is then on offer."""
        try:
            seat.table.save(self._recorder)
        except OSError as error:
            logging.error("the replay could not be saved: %s", error)
            return f"The replay could not be saved: {error.strerror}"
        if seat.table.path and seat.table.finished:  # before that, it would see through the fog
            self._replays[seat.token] = seat.table.path
        return None

"""What the page may send, as JSON: a person's commands, and these."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, TypeAdapter, ValidationError

from game_env.moba.controls.commands import Attack, Cast, Go, Message, Place, Steer, Stop
from moba_app.web.pictures import View
from moba_core.errors import UserError

MAX_BYTES = 1024


class Start(Message):
    """A new game, by numbers in the lobby's offer."""

    type: Literal["start"]
    hero: NonNegativeInt
    enemy_hero: NonNegativeInt
    opponent: NonNegativeInt


class Leave(Message):
    type: Literal["leave"]


class Pause(Message):
    type: Literal["pause"]
    paused: bool


class Point(Message):
    """Where the cursor is. None is for the keyboard alone."""

    type: Literal["point"]
    at: Place | None


class Watch(Message):
    """A spectator's choices. They do nothing in a person's game."""

    type: Literal["watch"]
    view: View
    speed: float = Field(ge=0.25, le=8)


_Any = Start | Leave | Pause | Point | Watch | Go | Steer | Attack | Cast | Stop
_PARSER: TypeAdapter[_Any] = TypeAdapter(Annotated[_Any, Field(discriminator="type")])


def parse(text: str | bytes) -> _Any:
    try:
        return _PARSER.validate_json(text, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise UserError(f"bad message: {place}{': ' if place else ''}{first['msg']}") from None

"""What a person can ask of their hero. Places are in cells, from the map's centre."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from game_env.moba.state import RECALL, SKILL_1, UNITS

type Coordinate = Annotated[float, Field(ge=-1000, le=1000)]
type Place = tuple[Coordinate, Coordinate]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Go(Message):
    """Walk there, around walls."""

    type: Literal["go"] = "go"
    to: Place


class Steer(Message):
    """Walk this way until told otherwise; (0, 0) lets go."""

    type: Literal["steer"] = "steer"
    x: Literal[-1, 0, 1]
    y: Literal[-1, 0, 1]


class Attack(Message):
    """Chase and hit an enemy unit. `farm` is the weakest minion in reach, or else what is near."""

    type: Literal["attack"] = "attack"
    unit: Annotated[int, Field(ge=0, lt=UNITS)] | Literal["farm"]


class Cast(Message):
    """Press a button once. Without a place, the skill aims itself."""

    type: Literal["cast"] = "cast"
    button: int = Field(ge=SKILL_1, le=RECALL)
    at: Place | None = None


class Stop(Message):
    type: Literal["stop"] = "stop"


type Command = Go | Steer | Attack | Cast | Stop

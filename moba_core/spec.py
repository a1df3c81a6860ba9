"""The game spec: all that the network, the pool and the wire know about a game."""

import hashlib
from functools import cached_property
from math import prod
from typing import Annotated, Literal, Self

import numpy as np
import pydantic


class _Frozen(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")


_Prose = Annotated[str, pydantic.Field(exclude=True)]
"""For the reference alone, so rewording it leaves every stored file valid."""


class Feature(_Frozen):
    """One column of a field, or one channel of an image. The network reads `stored * scale`."""

    name: str
    scale: float = 1.0
    unit: _Prose = ""
    meaning: _Prose = ""


class Field(_Frozen):
    """A named part of the observation.

    `extent` is () for a vector, (rows,) for units and (height, width) for an image. The features
    are always the last axis. A unit's first feature is 1, and an empty row is all zeros.
    """

    name: str
    features: tuple[Feature, ...]
    extent: tuple[int, ...] = ()
    dtype: str = "int8"
    meaning: _Prose = ""

    @property
    def kind(self) -> Literal["vector", "units", "image"]:
        return ("vector", "units", "image")[len(self.extent)]

    @property
    def shape(self) -> tuple[int, ...]:
        return (*self.extent, len(self.features))


class Head(_Frozen):
    """One label of the action. The first head of a spec is the button."""

    name: str
    size: int
    used_by: tuple[int, ...] | None = None
    """The buttons that read this head; None means all."""
    mask_per_button: bool = False
    points_at: tuple[str, ...] = ()
    """Unit fields whose rows, in this order, are the choices. Such a head is an attention."""
    meaning: _Prose = ""


class GameSpec(_Frozen):
    name: str
    rules_version: int
    agents: int
    fields: tuple[Field, ...]
    heads: tuple[Head, ...]
    setup: str = ""
    """JSON that only the game reads: what these games were set up with. Models carry it."""

    def with_setup(self, setup: str) -> Self:
        return self.model_validate(self.model_dump() | {"setup": setup})

    def plays_like(self, other: GameSpec) -> bool:
        """Whether all but the setups agree, so that one's model can play the other's games."""
        return self.with_setup("") == other.with_setup("")

    @property
    def observation_size(self) -> int:
        return sum(prod(field.shape) for field in self.fields)

    @property
    def choices(self) -> int:
        """The number of logits over all heads."""
        return sum(head.size for head in self.heads)

    def mask_shape(self, head: Head) -> tuple[int, ...]:
        return (self.heads[0].size, head.size) if head.mask_per_button else (head.size,)

    @cached_property
    def frame_dtype(self) -> np.dtype:
        """A frame: what one agent sees and may do at one decision."""
        observation = [(field.name, field.dtype, field.shape) for field in self.fields]
        masks = [(head.name, "?", self.mask_shape(head)) for head in self.heads]
        return np.dtype(
            [("observation", observation), ("masks", masks), ("can_act", "?")], align=True
        )

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]

    def used_heads(self) -> np.ndarray:
        """Whether a button reads a head: bool [head, button]."""
        buttons = range(self.heads[0].size)
        return np.array(
            [[head.used_by is None or b in head.used_by for b in buttons] for head in self.heads]
        )

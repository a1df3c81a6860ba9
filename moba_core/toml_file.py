"""Reading TOML into validated models, with errors that name the file and the field."""

import difflib
import tomllib
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from moba_core.errors import UserError

MAX_FILE_BYTES = 1 << 20


class Table(BaseModel):
    """A TOML table that refuses unknown keys and non-finite numbers."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _as_people_type_it(cls, value: Any, info: ValidationInfo) -> Any:
        """A choice ignores letter case, and `true` is not the number 1."""
        annotation = cls.model_fields[str(info.field_name)].annotation
        if isinstance(value, bool) and annotation in (int, float):
            raise ValueError("must be a number")
        is_choice = isinstance(value, str) and get_origin(annotation) is Literal
        return value.lower() if is_choice else value


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{path}: larger than the limit of 1 MiB")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UserError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: not valid TOML: {error}") from None


def validate[T: Table](model: type[T], values: dict[str, Any], source: str) -> T:
    """Build `model` from `values`, or raise a UserError about the first mistake in `source`."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt key also makes its true name go missing: report the cause.
        first = min(error.errors(), key=lambda e: e["type"] != "extra_forbidden")
    key = ".".join(str(part) for part in first["loc"])
    if first["type"] == "extra_forbidden":
        raise UserError(f"{source}: unknown key {key!r}; did you mean {_nearest(model, key)!r}?")
    reason = first["msg"].removeprefix("Value error, ")
    if not isinstance(first["input"], dict) and len(repr(first["input"])) < 40:
        reason += f" (got {first['input']!r})"
    raise UserError(f"{source}: {key}: {reason}" if key else f"{source}: {reason}")


def _nearest(model: type[Table], key: str) -> str:
    known = _keys(model)
    misplaced = [k for k in known if k.split(".")[-1] == key.split(".")[-1]]
    return difflib.get_close_matches(key.lower(), misplaced or known, n=1, cutoff=0)[0]


def _keys(annotation: Any) -> list[str]:
    """Every dotted key that a table, or a list or option of tables, accepts."""
    if not (isinstance(annotation, type) and issubclass(annotation, Table)):
        return [key for inner in get_args(annotation) for key in _keys(inner)]
    return [
        key
        for name, field in annotation.model_fields.items()
        for key in [name, *(f"{name}.{inner}" for inner in _keys(field.annotation))]
    ]

"""Reading JSON that carries a format version."""

import json

from pydantic import BaseModel, ValidationError

from moba_core.errors import UserError


def read_versioned[T: BaseModel](kind: type[T], text: str | bytes, source: object, unfit: str) -> T:
    """Refuse a `format_version` above `kind`'s default. `unfit` is the error for all else."""
    try:
        values = json.loads(text)
        if values["format_version"] > kind.model_fields["format_version"].default:
            raise UserError(f"{source}: made by a newer release of moba; upgrade to open it")
        return kind.model_validate(values)
    except KeyError, TypeError, json.JSONDecodeError, UnicodeDecodeError, ValidationError:
        raise UserError(unfit) from None

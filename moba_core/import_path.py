"""The user's own code, named in a config as `module:name` or `file.py:name`."""

import importlib.util
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

from moba_core.errors import UserError


def anchored(import_path: str, folder: Path) -> str:
    """The same code from any working directory. A module in `folder` becomes its file."""
    module, colon, name = import_path.strip().rpartition(":")
    is_file = module.endswith(".py")
    file = folder / (Path(module).expanduser() if is_file else module.replace(".", "/") + ".py")
    package, dot, _ = module.partition(".")
    # An installed package is imported as one, so that its relative imports work.
    is_file = is_file or (file.is_file() and not (dot and importlib.util.find_spec(package)))
    return f"{file.absolute() if is_file else module}{colon}{name}"


def load_callable(import_path: str, key: str) -> Callable[..., Any]:
    """Only for a path that the user has just given, never for one read from a stored file."""
    module, _, name = import_path.rpartition(":")
    if not (module and name):
        raise UserError(f"{key}: {import_path!r} must look like module:name or file.py:name")
    try:
        is_file = module.endswith(".py")
        names = runpy.run_path(module) if is_file else vars(importlib.import_module(module))
    except Exception as error:
        raise UserError(
            f"{key}: cannot import {module}: {type(error).__name__}: {error}"
        ) from error
    if not callable(names.get(name)):
        raise UserError(f"{key}: {module} has no function or class {name!r}")
    return names[name]

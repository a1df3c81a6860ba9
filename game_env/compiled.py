"""How rules are compiled and cached, and the random numbers that they use."""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np

type Record = Any
"""One element of a structured array, whose fields compiled code reads as attributes."""

# Rules allocate nothing, so they need no reference counts. No fastmath: games must repeat exactly.
_compiler: Callable[..., Any] = partial(cast(Any, numba.njit), error_model="numpy", _nrt=False)


@cache
def _source_digest(folder: Path) -> str:
    """Of all that a kernel in this folder may call: the code beside it and above it."""
    folders = [f for f in (folder, *folder.parents) if f.is_relative_to(Path(__file__).parent)]
    sources = sorted(path for f in folders for path in f.glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def rule[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that only other compiled code calls."""
    return cast(F, _compiler(no_cpython_wrapper=True, forceinline=True)(function))


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that Python calls, and cache it on disk."""
    # numba names its cache after the function, and would miss an edit to a rule in another file.
    function.__qualname__ += f"_{_source_digest(Path(function.__code__.co_filename).parent)}"
    return cast(F, _compiler(cache=True)(function))


@rule
def uniform(owner: Record) -> float:
    """The next number in [0, 1) from `owner.random`, by SplitMix64."""
    owner.random += np.uint64(0x9E3779B97F4A7C15)
    z = owner.random
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 2.0**53

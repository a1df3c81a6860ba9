"""Writing files so that a crash never leaves half of one, and a mistake loses nothing."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from moba_core.errors import UserError


def write_atomically(path: Path, data: bytes, durable: bool = True) -> None:
    """With `durable`, also across a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def create_new(path: Path) -> bool:
    """Create an empty file, unless it exists. Of several processes, only one succeeds."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def numbered_folders(parent: Path) -> Iterator[Path]:
    """`parent/001`, `parent/002` and so on, whether or not they exist."""
    return (parent / f"{number:03d}" for number in itertools.count(1))


def new_numbered_folder(parent: Path) -> Path:
    """The first of those that does not exist. It is not made."""
    return next(path for path in numbered_folders(parent) if not path.exists())


def is_vacant(folder: Path) -> bool:
    """Whether it is missing or empty."""
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


def check_writable(folder: Path) -> None:
    """Fail now, and not after the work, if this folder cannot be made or written to."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise UserError(
            f"cannot write in {folder}: {nearest} is not a folder that you can write to"
        )

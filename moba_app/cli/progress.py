"""Progress on stderr: a live bar on a terminal, and an occasional line in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

LINE_SECONDS = 15.0


@contextmanager
def show_progress(total: int) -> Iterator[Callable[[float, str], None]]:
    """Yields a function that takes the amount done and a description."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = (
        BarColumn(bar_width=12),
        TaskProgressColumn(),
        TimeRemainingColumn(compact=True),
        TextColumn("{task.description}", markup=False),
    )
    printed = time.monotonic()
    live = console.is_interactive
    with Progress(*columns, console=console, refresh_per_second=2, disable=not live) as bar:
        task = bar.add_task("starting", total=total)

        def update(done: float, description: str) -> None:
            nonlocal printed
            bar.update(task, completed=done, description=description)
            if not live and time.monotonic() - printed > LINE_SECONDS:
                printed = time.monotonic()
                console.print(f"{min(done / total, 1):4.0%} {description}")

        yield update

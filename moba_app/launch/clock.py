"""Time as a watcher has lived it."""

import time
from collections.abc import Iterator

LONGEST_TURN_SECONDS = 0.5


def turns() -> Iterator[float]:
    """The seconds since the last turn of a loop, but never many.

    A watcher that was itself suspended or busy must not blame others for the silence.
    """
    last = time.monotonic()
    while True:
        before, last = last, time.monotonic()
        yield min(last - before, LONGEST_TURN_SECONDS)

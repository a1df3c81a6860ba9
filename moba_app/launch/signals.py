"""Ctrl-C and its kin, as a request to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def interruption() -> Iterator[threading.Event]:
    """An event that the stop signals set, in place of ending the process."""
    event = threading.Event()
    before = {}
    if threading.current_thread() is threading.main_thread():
        for number in STOP_SIGNALS:
            if not (
                number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
            ):  # nohup
                before[number] = signal.signal(number, lambda *_: event.set())
    try:
        yield event
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

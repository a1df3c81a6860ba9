"""A role in its own process, which logs to its own file and never outlives the launcher."""

import logging
import multiprocessing
import multiprocessing.resource_tracker
import os
import pkgutil
import shutil
import signal
import threading
from pathlib import Path
from typing import Any

import zmq

from moba_app.launch.machine import keep_freed_memory
from moba_core.errors import RunError, UserError

SPAWN = multiprocessing.get_context("spawn")
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_USER_ERROR = 2


class Role:
    """Runs `target`, given as `module:function` so that only the child imports it.

    If the launcher is killed, the role removes the folder of `sockets` in its place.
    """

    def __init__(
        self, name: str, log: Path, sockets: Path, target: str, arguments: tuple[Any, ...]
    ) -> None:
        self.name, self._log = name, log
        self._process = SPAWN.Process(
            target=_main, args=(log, sockets, target, arguments), name=name
        )
        # Ctrl-C reaches the whole process group, and only the launcher may act on it. The child
        # inherits this mask. Starting the tracker would lift the mask, so that comes first.
        multiprocessing.resource_tracker.ensure_running()
        before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            self._process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def failure(self) -> Exception | None:
        """Why the process ended, unless it is still running or ended well."""
        code = self._process.exitcode
        if not code:
            return None
        lines = self._log.read_text(errors="replace").splitlines() if self._log.exists() else []
        if code < 0:
            cause = f"killed by {signal.Signals(-code).name}"
        else:
            cause = lines[-1] if lines else f"exit code {code}"
        if code == _USER_ERROR:
            return UserError(cause)
        return RunError(f"{self.name} died: {cause} (see {self._log})")

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def _main(log: Path, sockets: Path, target: str, arguments: tuple[Any, ...]) -> None:
    with log.open("a") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    threading.Thread(target=_exit_with_parent, args=[sockets], daemon=True).start()
    keep_freed_memory()
    print(f"{target} in process {os.getpid()}", flush=True)
    try:
        pkgutil.resolve_name(target)(*arguments)
    except UserError as error:
        print(error, flush=True)
        os._exit(_USER_ERROR)
    zmq.Context.instance().destroy()  # delivers the last reports


def _exit_with_parent(sockets: Path) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    shutil.rmtree(sockets, ignore_errors=True)
    os._exit(1)

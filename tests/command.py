"""Running the installed command."""

import re
import subprocess
import sys
import time
from pathlib import Path

import psutil

from moba_app.launch.status import read_status
from moba_core.run_folder import RunFolder

MOBA = str(Path(sys.executable).with_name("moba"))
ENDLESS = ("--preset", "smoke", "--samples", "1000M", "--set", "run.snapshot_samples=1e9")


def moba(*arguments):
    return subprocess.run([MOBA, *map(str, arguments)], capture_output=True, text=True, timeout=400)


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def latest_pid(log):
    return int(re.findall(r"serve in process (\d+)", log.read_text())[-1])


class LiveRun:
    def __init__(self, folder, arguments):
        self.folder = RunFolder(folder)
        self.process = subprocess.Popen(
            [MOBA, "train", "--out", folder, *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def wait_for_updates(self):
        def updated():
            assert self.process.poll() is None, self.process.communicate()
            return self.folder.description.exists() and read_status(self.folder.path).updates

        wait_until(updated)
        self.children = psutil.Process(self.process.pid).children(recursive=True)
        return self

    def pid(self, role):
        return latest_pid(self.folder.log(role))

    def assert_nothing_is_left(self):
        def gone(child):
            try:
                return not child.is_running() or child.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        wait_until(lambda: all(map(gone, self.children)), 20)
        assert not any(Path(path).parent.exists() for path in self.sockets)

    def note_sockets(self):
        found = psutil.Process(self.process.pid).net_connections("unix")
        self.sockets = [c.laddr for c in found if c.laddr]
        assert self.sockets

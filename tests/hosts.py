"""Hosts made of network namespaces, each with a home of its own. It needs root and iproute2.

They hang on a bridge in one more namespace, so nothing that they send leaves this machine.
"""

import os
import secrets
import shutil
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest
import tomli_w

from moba_core.transport.keys import Key
from tests.command import MOBA

FOUR = {
    "head": {"learners": 1},
    "second": {"learners": 1},
    "left": {"ai_servers": 1},
    "right": {"ai_servers": 1},
}
# Stands in for ssh. Its last two arguments are the destination and the command.
SSH = """#!/bin/bash
name=${{@: -2:1}}
cd {folder}/$name && HOME=$PWD exec ip netns exec {prefix}$name sh -c "${{@: -1}}"
"""


def run(*words):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True).stdout


def _can_make_namespaces():
    if not (shutil.which("ip") and shutil.which("unshare") and os.geteuid() == 0):
        return False
    return subprocess.run(["unshare", "--net", "--mount", "true"]).returncode == 0


needs_namespaces = pytest.mark.skipif(not _can_make_namespaces(), reason="needs root and iproute2")


class Hosts:
    def __init__(self, folder, roles=FOUR):
        self.folder, self.prefix = folder, f"moba{secrets.token_hex(3)}-"
        self.addresses = {name: f"10.77.0.{n}" for n, name in enumerate(roles, 1)}
        self.file = folder / "cluster.toml"
        self.entries = [
            {"name": name, "address": self.addresses[name], "ssh": name, **roles[name]}
            for name in roles
        ]
        self.file.write_text(tomli_w.dumps({"command": MOBA, "host": self.entries}))
        Key.new().save(self.file.with_suffix(".key"))
        (folder / "bin").mkdir()
        (folder / "bin" / "ssh").write_text(SSH.format(folder=folder, prefix=self.prefix))
        (folder / "bin" / "ssh").chmod(0o755)
        self.environment = os.environ | {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}"}

    def __enter__(self):
        run("ip", "netns", "add", self.prefix + "switch")
        self.ip("switch", "link add br0 up type bridge")
        for name, address in self.addresses.items():
            (self.folder / name).mkdir()
            run("ip", "netns", "add", self.prefix + name)
            self.ip("switch", f"link add {name} type veth peer eth0 netns {self.prefix}{name}")
            self.ip("switch", f"link set {name} master br0 up")
            for command in (
                f"addr add {address}/24 dev eth0",
                "link set eth0 up",
                "link set lo up",
            ):
                self.ip(name, command)
        return self

    def __exit__(self, *_):
        for name in (*self.addresses, "switch"):
            for process in self.processes(name):
                with suppress(psutil.Error):
                    process.send_signal(signal.SIGKILL)
            run("ip", "netns", "delete", self.prefix + name)

    def ip(self, name, command):
        return run("ip", "-n", self.prefix + name, *command.split())

    def inside(self, name):
        return ["ip", "netns", "exec", self.prefix + name]

    def processes(self, name):
        found = []
        for pid in run("ip", "netns", "pids", self.prefix + name).split():
            with suppress(psutil.Error):
                found.append(psutil.Process(int(pid)))
        return found

    def cluster(self, verb, *arguments):
        """`moba cluster VERB FILE`, from outside."""
        words = [MOBA, "cluster", verb, self.file, *map(str, arguments)]
        return subprocess.run(
            words, env=self.environment, capture_output=True, text=True, timeout=400
        )

    def logs(self, name):
        if name == "head":
            return self.folder / "head" / "run" / "logs"
        return self.folder / name / ".moba" / f"{name}-7400" / f"{name}-node" / "logs"

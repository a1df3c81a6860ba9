"""A seeded run of faults on four test hosts, which prints how long training took to come back.

python -m tests.faults FOLDER [FAULTS [SEED]]

It needs root, and Debian's nftables, vde-switch and vde-wirefilter.
"""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from moba_app.launch.status import read_metrics, read_status
from tests.command import MOBA, latest_pid, wait_until
from tests.hosts import Hosts, run

YEAR = 365 * 86_400
SNAPSHOT_SAMPLES = 200_000
SETTINGS = ("--samples", "1000M", "--set", f"run.snapshot_samples={SNAPSHOT_SAMPLES}")
PLACES = {
    "ai server": [("left", "ai-server-0"), ("right", "ai-server-0")],
    "dispatch": [(host, "dispatch") for host in ("head", "left", "right")],
    "pool": [("head", "pool-0"), ("second", "pool-1")],
    "learner": [("head", "learner-0"), ("second", "learner-1")],
}


def node_of(hosts, name):
    return next(each for each in hosts.processes(name) if "node" in each.cmdline())


def up(hosts):
    started = hosts.cluster("up", "--out", "run", "--resume")
    assert started.returncode == 0, started


@contextmanager
def signalled(kind, number, hosts, rng):
    """A frozen role is never thawed, so the fault is over as soon as it has been dealt."""
    host, role = rng.choice(PLACES[kind])
    os.kill(latest_pid(hosts.logs(host) / f"{role}.log"), number)
    yield f"{role} on {host}", 0


@contextmanager
def node_killed(hosts, rng):
    node_of(hosts, name := rng.choice(list(hosts.addresses))).kill()
    yield name, 3
    up(hosts)


@contextmanager
def node_frozen(hosts, rng):
    (node := node_of(hosts, name := rng.choice(list(hosts.addresses)))).suspend()
    yield name, rng.uniform(3, 15)
    node.resume()


@contextmanager
def lossy(share, hosts, rng):
    nft = [*hosts.inside(name := rng.choice(list(hosts.addresses))), "nft"]
    chance = f"numgen random mod 100 < {share}" if share < 100 else ""
    rules = " ".join(
        f"chain {hook} {{ type filter hook {hook} priority 0; {side} eth0 {chance} drop; }};"
        for hook, side in (("input", "iifname"), ("output", "oifname"))
    )
    run(*nft, f"table inet fault {{ {rules} }}")
    yield name, rng.uniform(3, 20)
    run(*nft, "delete table inet fault")


@contextmanager
def delayed(hosts, rng):
    """50 ms each way, through two taps and a wire between them."""
    name, wire = rng.choice(list(hosts.addresses)), hosts.folder / f"wire{rng.randrange(10**6)}"
    switch = partial(hosts.ip, "switch")
    switch("link add slow up type bridge")
    for tap, bridge in (("near", "slow"), ("far", "br0")):
        switch(f"tuntap add {tap} mode tap")
        switch(f"link set {tap} master {bridge} up")
    start = partial(
        subprocess.Popen,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    hub = start([*hosts.inside("switch"), "vde_switch", "--hub", "--tap", "near", "--sock", wire])
    wait_until((wire / "ctl").exists)
    line = start([*hosts.inside("switch"), "wirefilter", "-v", f"{wire}:tap://far", "-d", "50"])
    switch(f"link set {name} master slow")
    yield name, 10
    switch(f"link set {name} master br0")
    for process in (line, hub):
        process.kill()
        process.communicate()
    for link in ("near", "far", "slow"):
        switch(f"link delete {link}")


@contextmanager
def wrong_clock(hosts, rng):
    """The host comes back with Python's date and the kernel's monotonic clock a year off."""
    name = rng.choice(["second", "left", "right"])
    run(*hosts.inside(name), MOBA, "cluster", "down", hosts.file, name)
    file = hosts.folder / name / ".moba" / f"{name}-7400" / "cluster.toml"
    shift = rng.choice([-YEAR, YEAR])
    (hosts.folder / "sitecustomize.py").write_text(
        f"import time\ntime.time = lambda true=time.time: true() + {shift}\n"
    )
    clock = ["env", f"PYTHONPATH={hosts.folder}", "unshare", "--time", f"--monotonic={YEAR}"]
    command = [*hosts.inside(name), *clock, MOBA, "cluster", "node", file, name]
    subprocess.Popen(command, stderr=subprocess.DEVNULL)
    yield name, 0


FAULTS = {
    **{
        f"{number.name} {kind}": partial(signalled, kind, number)
        for kind in PLACES
        for number in (signal.SIGKILL, signal.SIGSTOP)
    },
    "SIGKILL node": node_killed,
    "SIGSTOP node": node_frozen,
    "partition": partial(lossy, 100),
    "10% loss": partial(lossy, 10),
    "50 ms delay": delayed,
    "wrong clock": wrong_clock,
}


def is_at_work(hosts):
    """Whether each role's latest process is running, and has been heard."""
    folder = hosts.folder / "head" / "run"
    status = read_status(folder)
    assert status.state == "running", status
    roles = [role for host in status.hosts or [] for role in host["roles"]]
    if len(roles) != 10 or not all(role["alive"] for role in roles):
        return False
    for host, role in (place for places in PLACES.values() for place in places):
        state = psutil.STATUS_DEAD
        with suppress(psutil.Error):
            state = psutil.Process(latest_pid(hosts.logs(host) / f"{role}.log")).status()
        if state in (psutil.STATUS_DEAD, psutil.STATUS_ZOMBIE, psutil.STATUS_STOPPED):
            return False
    return True


def wait_for_training(hosts):
    """Until every role is at work, and a report of updates has come after that."""
    folder = hosts.folder / "head" / "run"
    while True:
        wait_until(lambda: is_at_work(hosts), 120)
        seen = len(read_metrics(folder))
        wait_until(lambda n=seen: any("kl" in row for row in read_metrics(folder)[n:]), 120)
        if is_at_work(hosts):
            return


def main(folder, count=56, seed=1):
    rng, names = random.Random(seed), list(FAULTS)
    order = [name for _ in range(count) for name in rng.sample(names, len(names))][:count]
    folder.mkdir(parents=True)
    with Hosts(folder) as hosts:
        assert hosts.cluster("up", *SETTINGS, "--out", "run").returncode == 0
        wait_for_training(hosts)
        print("fault,where,held_seconds,back_seconds")
        for name in order:
            with FAULTS[name](hosts, rng) as (where, seconds):
                time.sleep(seconds)
            ended = time.monotonic()
            wait_for_training(hosts)
            print(f"{name},{where},{seconds:.1f},{time.monotonic() - ended:.1f}", flush=True)
            time.sleep(rng.uniform(1, 5))
        assert hosts.cluster("down").returncode == 0

    reached, losses = 0, [0]
    for row in read_metrics(folder / "head" / "run"):
        losses += [reached - row["samples"]] if row["kind"] == "resumed" else []
        reached = row["samples"] if row["kind"] == "train" else reached
    skipped = read_status(folder / "head" / "run").skipped_updates
    print(f"most samples lost: {max(losses):,} of {SNAPSHOT_SAMPLES:,}; skipped updates: {skipped}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), *map(int, sys.argv[2:]))

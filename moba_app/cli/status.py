"""`moba status`."""

import json
import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from moba_app.cli.options import AsJson
from moba_app.launch.status import Status, read_status
from moba_core.errors import UserError

WATCH_SECONDS = 2.0
_COLUMNS = {
    "samples_per_second": ("samples/s", ",.0f"),
    "busy": ("CPU", ".0%"),
    "fill": ("fill", ".0%"),
    "lag": ("lag", ".1f"),
    "reuse": ("reuse", ".1f"),
    "dropped": ("drops", ",.0f"),
    "restarts": ("restarts", "d"),
}


def command(
    run: Annotated[Path, Argument(help="A run's folder.")],
    watch: Annotated[bool, Option("--watch", help="Keep showing it until it ends.")] = False,
    plot: Annotated[Path | None, Option(help="Draw the learning curves, as a .png.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show how far a run has come, during or after it."""
    if watch and as_json:
        raise UserError("--json prints one value, so it cannot go with --watch")
    status = read_status(run)
    if watch:
        status = _watch(run, status)
    if plot:
        from moba_app.launch.curves import plot_curves

        plot_curves(run, plot)
    print(json.dumps(asdict(status)) if as_json else _page(status))


def _watch(run: Path, status: Status) -> Status:
    from rich.live import Live
    from rich.text import Text

    with Live(auto_refresh=False, transient=True) as live:
        while status.state == "running":
            if live.console.is_interactive:
                live.update(Text(_page(status), no_wrap=True), refresh=True)
            else:
                print(_page(status), end="\n\n", flush=True)
            time.sleep(WATCH_SECONDS)
            status = read_status(run)
    return status


def _page(status: Status) -> str:
    if not status.hosts:
        return describe(status)
    from moba_app.cli.table import table_text

    rows = [
        [host["name"], *_cells(role)]
        for host in status.hosts
        for role in host["roles"] or [{"name": "absent", "alive": False}]
    ]
    header = ["host", "role", "alive", *(title for title, _ in _COLUMNS.values())]
    return f"{describe(status)}\n\n{table_text(header, rows, 3)}"


def _cells(role: dict[str, Any]) -> list[str]:
    figures = (format(role[key], how) if key in role else "" for key, (_, how) in _COLUMNS.items())
    return [role["name"], "yes" if role["alive"] else "no", *figures]


def describe(status: Status) -> str:
    minutes, seconds = divmod(round(status.seconds), 60)
    lines = {
        "state": f"{status.state}, {minutes} min {seconds} s",
        "error": status.error,
        "samples": f"{status.samples:,} of {status.target_samples:,}",
        "updates": f"{status.updates:,} ({status.skipped_updates:,} skipped)",
    }
    if status.cpu_seconds:
        lines["speed"] = (
            f"{status.samples / status.seconds:,.0f} samples/s, "
            f"{status.samples / status.cpu_seconds:,.0f} per CPU-second, start-up included"
        )
    elif status.samples_per_second:
        lines["speed"] = f"{status.samples_per_second:,.0f} samples/s"
    if status.parameters:
        lines["network"] = (
            f"{status.parameters:,} parameters, LSTM {status.lstm_width}, "
            f"{status.precision} on {status.device}"
        )
    if status.win_rate is not None:
        lines["wins"] = f"{status.win_rate:.0%} against {status.opponent}"
    lines["limit"] = status.bottleneck
    lines["lately"] = status.notice
    lines["model"] = status.model
    return "\n".join(f"{name:<8} {text}" for name, text in lines.items() if text)

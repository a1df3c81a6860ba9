"""`moba status`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from moba_app.cli.options import AsJson
from moba_app.launch.status import Status, read_status


def command(
    run: Annotated[Path, Argument(help="A run's folder.")],
    as_json: AsJson = False,
) -> None:
    """Show how far a run has come, during or after it."""
    status = read_status(run)
    print(json.dumps(asdict(status)) if as_json else describe(status))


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
    lines["model"] = status.model
    return "\n".join(f"{name:<8} {text}" for name, text in lines.items() if text)

"""The entry point, where a known error becomes one line and an exit code."""

import sys

import typer

from moba_app.cli import (
    bench,
    cluster,
    evaluate,
    heroes,
    ladder,
    league,
    play,
    replay,
    status,
    train,
)
from moba_core.errors import RunError, UserError

app = typer.Typer(
    help="Train MOBA 1v1 heroes by self-play, measure them, and play against them.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("train")(train.command)
app.command("status")(status.command)
app.command("eval")(evaluate.command)
app.command("ladder")(ladder.command)
app.command("heroes")(heroes.command)
app.command("play")(play.command)
app.command("replay")(replay.command)
app.add_typer(cluster.app, name="cluster")
app.add_typer(league.app, name="league")
app.add_typer(bench.app, name="bench")


def main() -> None:
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="moba", standalone_mode=False))
    except typer.TyperException as error:
        cause, code = error.format_message(), 2
    except (UserError, RunError, OSError) as error:
        cause, code = str(error), 2 if isinstance(error, UserError) else 1
    print(f"error: {' '.join(cause.splitlines())}", file=sys.stderr)
    sys.exit(code)

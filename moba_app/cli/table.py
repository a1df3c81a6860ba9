"""Tables on stdout, in which no cell is cut short or read as markup."""

import io
from collections.abc import Sequence

from rich.console import Console
from rich.table import Column, Table


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int) -> None:
    print(table_text(header, rows, text_columns))


def table_text(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int) -> str:
    """The first `text_columns` are aligned left, and the rest right."""
    columns = [
        Column(name, justify="left" if index < text_columns else "right")
        for index, name in enumerate(header)
    ]
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    console = Console(
        file=(text := io.StringIO()), markup=False, emoji=False, width=10_000, color_system=None
    )
    console.print(table)
    return text.getvalue().rstrip("\n")

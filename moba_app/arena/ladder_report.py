"""A ladder's files: its numbers, its win-rate matrix and a run's Elo curve."""

import io
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from moba_app.arena.ladder import Ladder, Rating
from moba_core.files import write_atomically

BLUE, GREY = "#0072b2", "#666666"
MAX_LABEL = 36
MAX_NUMBERED = 24  # players, beyond which the matrix has no room for numbers


def save_ladder(ladder: Ladder, folder: str | Path) -> list[Path]:
    """Write `ladder.json`, `win-rates.png` and, for a run's snapshots, `elo.png`."""
    folder = Path(folder).expanduser()
    write_atomically(folder / "ladder.json", json.dumps(asdict(ladder), indent=2).encode())
    figures = {"win-rates.png": win_rate_figure(ladder)}
    if any(player.samples is not None for player in ladder.players):
        figures["elo.png"] = _curve(ladder)
    return [folder / "ladder.json", *save_figures(figures, folder)]


def save_figures(figures: dict[str, Figure], folder: Path) -> list[Path]:
    for name, figure in figures.items():
        figure.savefig(buffer := io.BytesIO(), format="png", dpi=110)
        write_atomically(folder / name, buffer.getvalue())
    return [folder / name for name in figures]


def label(player: Rating) -> str:
    if player.samples is not None:
        return (
            f"{player.samples / 1e6:.3g}M"
            if player.samples < 999e6
            else f"{player.samples / 1e9:.4g}G"
        )
    return player.name if len(player.name) <= MAX_LABEL else f"...{player.name[3 - MAX_LABEL :]}"


def win_rate_figure(ladder: Ladder) -> Figure:
    rates, labels = 100 * np.array(ladder.win_rates, float), list(map(label, ladder.players))
    side = 2.4 + 0.07 * max(map(len, labels)) + min(0.4 * len(labels), 10)
    figure = Figure(figsize=(side + 1, side), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(rates, cmap="RdBu", vmin=0, vmax=100), shrink=0.7)
    places = range(len(labels))
    axes.set_xticks(places, labels, rotation=45, ha="right", parse_math=False)
    axes.set_yticks(places, labels, parse_math=False)
    axes.set_title(f"The row's wins against the column\n(% of {ladder.games} games)")
    for (row, column), rate in np.ndenumerate(rates):
        if row != column and len(labels) <= MAX_NUMBERED:
            colour = "white" if abs(rate - 50) > 30 else "black"
            axes.text(column, row, f"{rate:.0f}", ha="center", va="center", color=colour, size=9)
    return figure


def _curve(ladder: Ladder) -> Figure:
    points = [
        (p.samples / 1e6, p.elo, *p.interval) for p in ladder.players if p.samples is not None
    ]
    millions, elo, low, high = np.array(sorted(points)).T
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.plot(millions, elo, "o-", color=BLUE, markersize=4)
    axes.fill_between(millions, low, high, color=BLUE, alpha=0.2, linewidth=0)
    mark_bots(axes, [player for player in ladder.players if player.samples is None])
    axes.set(xlabel="samples (millions)", ylabel="Elo, with 95% interval")
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def mark_bots(axes: Axes, bots: list[Rating]) -> None:
    for bot in bots:
        axes.axhline(bot.elo, color=GREY, linestyle=":", linewidth=1)
        place = axes.get_yaxis_transform()
        axes.text(1.01, bot.elo, bot.name, color=GREY, va="center", transform=place)

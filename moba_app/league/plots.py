"""A league's plots."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from moba_app.arena.ladder_report import mark_bots, save_figures, win_rate_figure
from moba_app.league.standings import Standings

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = "os^Dv"


def save_plots(standings: Standings, folder: str | Path) -> list[Path]:
    """Write `win-rates.png` and `elo.png`."""
    figures = {"win-rates.png": win_rate_figure(standings.ladder), "elo.png": _elo(standings)}
    return save_figures(figures, Path(folder).expanduser())


def _elo(standings: Standings) -> Figure:
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for place, member in enumerate(dict.fromkeys(player.member for player in standings.players)):
        own = [
            (p.samples / 1e6, p.elo, *p.interval) for p in standings.players if p.member == member
        ]
        millions, elo, low, high = np.array(own).T
        colour, line = COLOURS[place % len(COLOURS)], "" if "exploiter" in member else "-"
        axes.plot(millions, elo, MARKERS[place % len(MARKERS)] + line, color=colour, label=member)
        axes.vlines(millions, low, high, colour, alpha=0.4)
    mark_bots(
        axes, [player for player in standings.ladder.players if player.name.startswith("bot:")]
    )
    axes.set(xlabel="samples of the whole league (millions)", ylabel="Elo, with 95% interval")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return figure

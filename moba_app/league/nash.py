"""What a table of scores says: `scores[a, b]` is a's share of the points against b."""

from itertools import pairwise

import numpy as np
from scipy.optimize import linprog
from scipy.sparse.csgraph import shortest_path

_NEGLIGIBLE = 1e-6


def nash_mixture(scores: np.ndarray) -> np.ndarray:
    """Chances against which no player scores above a half. Ties go to the later players."""
    count = len(scores)
    margins = scores - scores.T
    chances = linprog(
        -np.arange(count), margins, np.zeros(count), np.ones((1, count)), [1], bounds=(0, None)
    ).x
    chances[chances < _NEGLIGIBLE] = 0
    return chances / chances.sum()


def cycles(beats: np.ndarray) -> list[tuple[int, ...]]:
    """The shortest cycle through each win that lies on one, where `beats[a, b]` is a bool."""
    distances, before = shortest_path(beats, unweighted=True, return_predecessors=True)
    found = set()
    for winner, loser in np.argwhere(beats & np.isfinite(distances.T)).tolist():
        way_back = [winner]
        while way_back[0] != loser:
            way_back.insert(0, int(before[loser, way_back[0]]))
        first = way_back.index(min(way_back))
        found.add((*way_back[first:], *way_back[:first]))
    return sorted(found)


def weakest_link(scores: np.ndarray, cycle: tuple[int, ...]) -> float:
    return min(float(scores[a, b]) for a, b in pairwise((*cycle, cycle[0])))

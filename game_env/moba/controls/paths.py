"""Finding the way around walls."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from game_env.moba.tables import WALL

CLEARANCE = 0.3  # cells that a path keeps from walls, which is just more than the masks do
_CORNERS = CLEARANCE * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])


class Paths:
    """Over `rules.terrain`, which has walls all around. Places are (x, y) arrays."""

    def __init__(self, terrain: np.ndarray) -> None:
        self._open = (terrain != WALL).T  # [x, y]
        self._origin = np.array(self._open.shape) // 2
        cells = np.argwhere(self._open)
        self._centres = cells - self._origin + 0.5
        steps = cells[:, None] - cells  # [from, to, axis]
        a, b = np.nonzero(np.abs(steps).max(axis=-1) == 1)
        # A diagonal step must not cut a corner.
        free = self._open[cells[a, 0], cells[b, 1]] & self._open[cells[b, 0], cells[a, 1]]
        a, b = a[free], b[free]
        self._graph = csr_array((np.hypot(*steps[a, b].T), (a, b)), shape=(len(cells),) * 2)

    def route(self, start: np.ndarray, goal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The place to head for now, and the reachable place nearest to the goal."""
        first = np.abs(self._centres - start).max(axis=1).argmin()
        lengths, before = dijkstra(self._graph, indices=first, return_predecessors=True)
        nearest = goal.clip(self._centres - 0.49, self._centres + 0.49)
        cell = np.where(np.isfinite(lengths), np.hypot(*(nearest - goal).T), np.inf).argmin()
        end = waypoint = nearest[cell]
        while cell != first and before[cell] != first and not self.is_clear(start, waypoint):
            cell = before[cell]
            waypoint = self._centres[cell]
        return waypoint, end

    def is_clear(self, start: np.ndarray, end: np.ndarray) -> bool:
        """Whether the straight way keeps its distance from all walls."""
        points = np.linspace(start, end, 2 + int(np.hypot(*(end - start)) / CLEARANCE))
        x, y = np.floor(points[:, None] + _CORNERS + self._origin).astype(int).T
        return bool(self._open[x, y].all())

"""Distances, terrain and moving through it."""

from math import sqrt

from game_env.compiled import Record, rule
from game_env.moba.state import FIRST_MINION, HERO
from game_env.moba.tables import GRID_COLUMNS, GRID_ROWS, WALL


@rule
def length(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


@rule
def distance(a: Record, b: Record) -> float:
    return length(a.x - b.x, a.y - b.y)


@rule
def within(a: Record, b: Record, reach: float) -> bool:
    dx, dy = a.x - b.x, a.y - b.y
    return dx * dx + dy * dy <= reach * reach


@rule
def terrain_at(rules: Record, x: float, y: float) -> int:
    # Through abs(x), a point on a cell's edge falls the same way in both halves.
    return rules.terrain[int(y + GRID_ROWS // 2), GRID_COLUMNS // 2 + int(abs(x))]


@rule
def steer(mover: Record, dx: float, dy: float, speed: float) -> None:
    """Set a velocity of `speed` along (dx, dy), or stop if that is no direction."""
    scale = speed / max(length(dx, dy), 1e-6)
    mover.vx = dx * scale
    mover.vy = dy * scale


@rule
def stop(unit: Record) -> None:
    unit.vx = unit.vy = 0


@rule
def slowed(unit: Record, speed: float, tick: int) -> float:
    return speed * (1 - unit.slow) if tick < unit.slowed_until else speed


@rule
def move_units(side: Record, rules: Record) -> None:
    """Advance one tick. The hero slides along walls; minions keep to the lane, which has none."""
    body = side.units[HERO]
    if terrain_at(rules, body.x + body.vx, body.y) == WALL:
        body.vx = 0
    body.x += body.vx
    if terrain_at(rules, body.x, body.y + body.vy) == WALL:
        body.vy = 0
    body.y += body.vy
    for index in range(FIRST_MINION, side.used):
        minion = side.units[index]
        minion.x += minion.vx
        minion.y += minion.vy

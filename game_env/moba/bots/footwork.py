"""Choosing a move: towards a goal, around walls, out of shots and out of the tower's reach."""

from math import floor

import numpy as np

from game_env.compiled import Record, rule
from game_env.moba import spec
from game_env.moba.bots.senses import cells, drift, enemy_guard, place
from game_env.moba.movement import length
from game_env.moba.state import MOVE, MOVE_STEPS, TICKS_PER_DECISION, TOWER, WAIT
from game_env.moba.tables import WALL

BODY = 0.65  # a hero's radius, and a little room


@rule
def _is_wall(frame: Record, dx: float, dy: float) -> bool:
    x, y = place(frame.hero[0])
    column = floor(x + dx) - floor(x) + spec.IMAGE_SIZE // 2
    row = floor(y + dy) - floor(y) + spec.IMAGE_SIZE // 2
    return frame.image[row, column].terrain == WALL


@rule
def danger(frame: Record, kit: Record, vx: float, vy: float) -> float:
    """How squarely the visible threats would hit a hero who next moves at this velocity."""
    start_x, start_y = drift(frame, kit)
    total = 0.0
    for index in range(len(frame.threats)):
        threat = frame.threats[index]
        if not threat.present:
            continue
        shot_vx, shot_vy = threat.vx / spec.PER_SPEED, threat.vy / spec.PER_SPEED
        x = cells(threat.dx) + shot_vx * TICKS_PER_DECISION - start_x
        y = cells(threat.dy) + shot_vy * TICKS_PER_DECISION - start_y
        closing_x, closing_y = shot_vx - vx, shot_vy - vy
        ticks = max(threat.time_left - 1.0, 0.0) * TICKS_PER_DECISION
        if shot_vx or shot_vy:
            nearest = -(x * closing_x + y * closing_y) / (closing_x**2 + closing_y**2 + 1e-9)
            ticks = min(max(nearest, 0.0), ticks)
        depth = cells(threat.radius) + BODY - length(x + closing_x * ticks, y + closing_y * ticks)
        if depth > 0:
            total += 1 + depth
    return total


@rule
def walk(
    action: np.ndarray,
    frame: Record,
    mind: Record,
    rules: Record,
    kit: Record,
    goal: tuple[float, float],
    avoid_guard: bool,
) -> None:
    """Order the best of the sixteen directions for a goal given relative to the hero."""
    dx, dy = goal
    y = place(frame.hero[0])[1]
    if abs(dx) > 6 and abs(y) > 1.5:  # the lane is the only long way that is sure to be open
        dx, dy = np.sign(dx) * 2.0, -y
    gap = length(dx, dy)
    guard = enemy_guard(frame)
    guard_reach = rules.kinds[TOWER + guard.crystal].reach + 0.4
    action[0] = WAIT
    best = -1e9 if gap > 0.5 else 0.6 - 3 * mind.dodging * danger(frame, kit, 0.0, 0.0)
    for step_x in range(-MOVE_STEPS, MOVE_STEPS + 1):
        for step_y in range(-MOVE_STEPS, MOVE_STEPS + 1):
            if max(abs(step_x), abs(step_y)) < MOVE_STEPS or not (
                frame.masks.move_x[step_x + MOVE_STEPS] and frame.masks.move_y[step_y + MOVE_STEPS]
            ):
                continue
            ux, uy = step_x / length(step_x, step_y), step_y / length(step_x, step_y)
            score = (ux * dx + uy * dy) / max(gap, 1.0)
            score -= 1.5 * _is_wall(frame, ux * 0.8, uy * 0.8)
            score -= 0.5 * _is_wall(frame, ux * 1.6, uy * 1.6)
            if mind.dodging:
                score -= 3 * danger(frame, kit, ux * kit.speed, uy * kit.speed)
            if avoid_guard:
                to_guard = length(cells(guard.dx) - ux, cells(guard.dy) - uy)
                score -= 2.5 * max(guard_reach - to_guard, 0.0)
            if score > best:
                best = score
                action[0], action[1], action[2] = MOVE, step_x + MOVE_STEPS, step_y + MOVE_STEPS

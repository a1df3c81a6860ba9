"""A frame's integers back in cells, shares and ticks."""

from game_env.compiled import Record, rule
from game_env.moba import spec
from game_env.moba.bots.styles import STYLE
from game_env.moba.state import ATTACK, MOVE_STEPS, TICKS_PER_DECISION, record

MELEE_REACH = 2.8

MIND = record(
    random="u8",
    style=STYLE,
    kit="i4",
    level="i4",  # with power, what `effects.strength` needs to know
    power="f4",
    strafe="f4",  # -1 or 1
    enemy_vx="i4",
    enemy_vy="i4",
    enemy_reach="f4",  # the longest that it has seen, in cells
    steady="i4",  # decisions for which the enemy has held its course
    going_home="?",
    dodging="?",
    brawling="?",
)


@rule
def cells(stored: int) -> float:
    return stored / spec.PER_CELL


@rule
def share(stored: int) -> float:
    return stored / spec.PER_SHARE


@rule
def place(hero: Record) -> tuple[float, float]:
    return hero.x / spec.PER_MAP_CELL, hero.y / spec.PER_MAP_CELL


@rule
def health_points(hero: Record) -> float:
    return (hero.health_points + hero.shield) * spec.HEALTH_STEP


@rule
def is_melee(hero: Record) -> bool:
    return cells(hero.attack_range) < MELEE_REACH


@rule
def drift(frame: Record, kit: Record) -> tuple[float, float]:
    """How far the pending move will carry the hero before a new action counts."""
    x, y = frame.state.pending_move_x, frame.state.pending_move_y
    scale = kit.speed * TICKS_PER_DECISION / max((x * x + y * y) ** 0.5, 1 / MOVE_STEPS)
    return x * scale, y * scale


@rule
def attack_ready(frame: Record) -> bool:
    """Whether an attack ordered now would start within its decision."""
    wait = frame.hero[0].attack_wait
    return wait <= 2 and not (wait <= 1 and frame.state.pending[ATTACK] and _chosen_in_reach(frame))


@rule
def _chosen_in_reach(frame: Record) -> bool:
    reached = frame.enemy_hero[0].chosen & frame.enemy_hero[0].in_reach
    for index in range(len(frame.enemy_minions)):
        reached |= frame.enemy_minions[index].chosen & frame.enemy_minions[index].in_reach
    for index in range(2):
        reached |= frame.enemy_structures[index].chosen & frame.enemy_structures[index].in_reach
    return reached != 0


@rule
def enemy_guard(frame: Record) -> Record:
    """The enemy structure that shoots."""
    return frame.enemy_structures[frame.enemy_structures[1].active]


@rule
def own_guard(frame: Record) -> Record:
    return frame.structures[frame.structures[1].active]


@rule
def is_needed_at_home(frame: Record) -> bool:
    """Whether a wave is at its structure, far behind it. An enemy who flees then is a lure."""
    return own_guard(frame).minions_near > 1 and cells(own_guard(frame).dx) < -9


@rule
def guard_is_busy(frame: Record) -> bool:
    guard = enemy_guard(frame)
    return guard.targets_minion != 0 and guard.minions_near > 0


@rule
def minions_within(frame: Record, reach: float) -> int:
    count = 0
    for index in range(len(frame.enemy_minions)):
        minion = frame.enemy_minions[index]
        count += minion.present and cells(minion.distance) < reach
    return count


@rule
def health_lead(frame: Record) -> float:
    """Own health minus the visible enemy's, as a share of their sum."""
    own, enemy = health_points(frame.hero[0]), health_points(frame.enemy_hero[0])
    return (own - enemy) / max(own + enemy, 1.0)

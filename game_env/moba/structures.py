"""The tower and the crystal shoot: minions first, unless a hero has provoked them."""

from game_env.compiled import Record, rule
from game_env.moba.movement import distance, within
from game_env.moba.state import CRYSTAL, FIRST_MINION, HERO, NOBODY, TOWER

STREAK_BONUS = 0.35  # extra damage for each earlier shot in a row at the hero
MAX_STREAK = 4


@rule
def guard_index(side: Record) -> int:
    """The structure that shoots: the crystal wakes when its tower falls."""
    return TOWER if side.units[TOWER].alive else CRYSTAL


@rule
def _covers(guard: Record, unit: Record, reach: float) -> bool:
    return unit.alive and unit.visible and within(guard, unit, reach)


@rule
def _choose_target(guard: Record, foe: Record, reach: float, tick: int) -> int:
    hero_near = _covers(guard, foe.units[HERO], reach)
    if hero_near and tick < foe.hero.provoked_until:
        return HERO
    if guard.target != NOBODY and _covers(guard, foe.units[guard.target], reach):
        return guard.target
    best, nearest = HERO if hero_near else NOBODY, 1e9
    for index in range(FIRST_MINION, foe.used):
        minion = foe.units[index]
        if _covers(guard, minion, reach) and distance(guard, minion) < nearest:
            best, nearest = index, distance(guard, minion)
    return best


@rule
def defend(side: Record, foe: Record, rules: Record, tick: int) -> None:
    guard = side.units[guard_index(side)]
    stats = rules.kinds[guard.kind]
    guard.target = _choose_target(guard, foe, stats.reach, tick)
    if guard.target != HERO:
        guard.streak = 0
    if guard.target != NOBODY and tick >= guard.attack_at:
        guard.attack_at = tick + stats.period
        foe.units[guard.target].harm += guard.damage * (1 + STREAK_BONUS * guard.streak)
        guard.streak = min(guard.streak + 1, MAX_STREAK)

"""Writing what one side can see into its zeroed frame."""

from math import floor

import numpy as np

from game_env.compiled import Record, rule
from game_env.moba import spec
from game_env.moba.growth import experience_needed
from game_env.moba.movement import distance, length, terrain_at, within
from game_env.moba.state import (
    ATTACK,
    CRYSTAL,
    FIRST_MINION,
    HERO,
    MISSILES,
    NOBODY,
    RANGED,
    SELF,
    SIEGE,
    SKILL_1,
    SKILL_2,
    SKILL_3,
    SUMMONER,
    TARGET_HERO,
    TARGET_MINIONS,
    TARGET_SELF,
    TARGET_STRUCTURES,
    TICKS_PER_DECISION,
    TICKS_PER_SECOND,
    TOWER,
    UNITS,
)
from game_env.moba.structures import guard_index
from game_env.moba.tables import BUSH, GRID_COLUMNS, GRID_ROWS, LOCKED
from game_env.moba.vision import HERO_SIGHT


@rule
def _byte(value: float, limit: float = 127.0) -> int:
    return int(np.rint(min(max(value, -limit), limit)))


@rule
def _cells(value: float) -> int:
    return _byte(value * spec.PER_CELL)


@rule
def _margin(value: float) -> int:
    return _byte(value * spec.PER_CELL, 4.0 * spec.PER_CELL)


@rule
def _share(part: float, whole: float) -> int:
    return _byte(part / whole * spec.PER_SHARE)


@rule
def _wait(until: int, tick: int) -> int:
    """Decisions until a timer runs out, rounded up."""
    return min((max(until - tick, 0) + TICKS_PER_DECISION - 1) // TICKS_PER_DECISION, 127)


@rule
def _write_unit(row: Record, unit: Record, side: Record, rules: Record) -> None:
    body = side.units[HERO]
    gap = distance(unit, body)
    row.present = 1
    row.dx, row.dy = _cells((unit.x - body.x) * side.facing), _cells(unit.y - body.y)
    row.distance = _cells(gap)
    row.health = _share(unit.health, unit.max_health)
    row.in_reach = gap <= rules.kits[side.hero.kit].abilities[ATTACK].range + unit.radius


@rule
def _write_hero(
    row: Record, owner: Record, rival: Record, side: Record, rules: Record, tick: int
) -> None:
    """Show `owner`'s hero, who fights `rival`, as `side` sees it."""
    hero, body = owner.hero, owner.units[HERO]
    kit, guard = rules.kits[hero.kit], rival.units[guard_index(rival)]
    _write_unit(row, body, side, rules)
    row.x = _byte(body.x * side.facing * spec.PER_MAP_CELL)
    row.y = _byte(body.y * spec.PER_MAP_CELL)
    row.vx, row.vy = _byte(body.vx * side.facing * spec.PER_SPEED), _byte(body.vy * spec.PER_SPEED)
    row.health_points = _byte(body.health / spec.HEALTH_STEP)
    row.shield = _byte(hero.shield / spec.HEALTH_STEP) if tick < hero.shielded_until else 0
    row.mana = _share(hero.mana, hero.max_mana)
    row.level, row.items = hero.level, hero.items
    row.attack_range = _cells(kit.abilities[ATTACK].range)
    row.passive = _share(hero.passive_hits + 1, kit.passive_every)
    row.stunned, row.marked = _wait(body.stunned_until, tick), _wait(body.marked_until, tick)
    row.slowed, row.hasted = tick < body.slowed_until, tick < hero.hasted_until
    row.frenzied, row.veiled = tick < hero.frenzied_until, tick < hero.veiled_until
    row.shifted = hero.kit & 1
    row.in_bush = terrain_at(rules, body.x, body.y) == BUSH
    if hero.recall_at:
        row.recall = _share(rules.recall + tick - hero.recall_at, rules.recall)
    row.attacking, row.casting = hero.casting == ATTACK, hero.casting > ATTACK
    row.guard_margin = _margin(distance(body, guard) - rules.kinds[guard.kind].reach)
    row.attack_wait = _wait(hero.ready_at[ATTACK], tick)
    row.skill_1_wait = _wait(hero.ready_at[SKILL_1], tick)
    row.skill_2_wait = _wait(hero.ready_at[SKILL_2], tick)
    row.skill_3_wait = _wait(hero.ready_at[SKILL_3], tick)
    row.summoner_wait = _wait(hero.ready_at[SUMMONER], tick)


@rule
def _write_minions(
    rows: np.ndarray, owner: Record, side: Record, rules: Record, ranks: np.ndarray, hostile: bool
) -> None:
    """Show `owner`'s minions nearest first. `ranks` is scratch space, int32 [UNITS]."""
    body = side.units[HERO]
    shown = 0
    for index in range(FIRST_MINION, owner.used):
        minion = owner.units[index]
        if minion.visible if hostile else minion.alive:
            # One number sorts by distance and still tells which unit it was.
            rank = int(distance(minion, body) * 256) * UNITS + index
            place = shown
            while place and ranks[place - 1] > rank:
                ranks[place] = ranks[place - 1]
                place -= 1
            ranks[place] = rank
            shown += 1
    for place in range(min(shown, len(rows))):
        index = ranks[place] % UNITS
        row, minion = rows[place], owner.units[index]
        _write_unit(row, minion, side, rules)
        row.blows = _byte(minion.health / max(body.damage, 1) * spec.PER_BLOW)
        row.ranged, row.siege = minion.kind == RANGED, minion.kind == SIEGE
        row.fighting, row.targets_hero = minion.target != NOBODY, minion.target == HERO
        if hostile:
            row.chosen = side.pending.target == index
            side.targets[TARGET_MINIONS + place] = index


@rule
def _write_structures(
    rows: np.ndarray, owner: Record, rival: Record, side: Record, rules: Record
) -> None:
    # No fog to test: a structure sees further than it shoots, and is seen by whatever it shoots.
    for kind in range(TOWER, CRYSTAL + 1):
        row, structure = rows[kind - TOWER], owner.units[kind]
        if not structure.alive:
            continue
        _write_unit(row, structure, side, rules)
        row.crystal, row.active = kind == CRYSTAL, kind == guard_index(owner)
        row.targets_hero, row.targets_minion = structure.target == HERO, structure.target > HERO
        if row.targets_minion or row.targets_hero:
            for index in range(FIRST_MINION, rival.used):
                minion = rival.units[index]
                near = minion.alive and within(minion, structure, rules.kinds[kind].reach)
                row.minions_near += near


@rule
def _write_threats(
    rows: np.ndarray, owner: Record, rival: Record, side: Record, rules: Record, tick: int
) -> None:
    """Show `owner`'s projectiles and areas that `rival`'s hero could dodge, from where it is."""
    body = rival.units[HERO]
    shown = 0
    for slot in range(MISSILES if owner.flying else 0):
        missile = owner.missiles[slot]
        if not (missile.active and body.alive and within(missile, body, HERO_SIGHT)):
            continue
        ability = rules.kits[missile.kit].abilities[missile.button]
        if ability.delivery == LOCKED or shown == len(rows):
            continue
        row = rows[shown]
        shown += 1
        dx, dy = (missile.x - body.x) * side.facing, missile.y - body.y
        vx, vy = missile.vx * side.facing, missile.vy
        nearest_in = -(dx * vx + dy * vy) / max(vx * vx + vy * vy, 1e-9)
        nearest_in = min(max(nearest_in, 0), missile.ends_at + 1 - tick)
        miss_x, miss_y = dx + vx * nearest_in, dy + vy * nearest_in
        row.present, row.dx, row.dy = 1, _cells(dx), _cells(dy)
        row.vx, row.vy = _byte(vx * spec.PER_SPEED), _byte(vy * spec.PER_SPEED)
        row.radius, row.time_left = _cells(ability.radius), _wait(missile.ends_at, tick)
        row.miss_x, row.miss_y = _margin(miss_x), _margin(miss_y)
        row.on_course = length(miss_x, miss_y) <= ability.radius + body.radius


@rule
def _write_image(image: np.ndarray, side: Record, foe: Record, rules: Record) -> None:
    body = side.units[HERO]
    left = floor(body.x * side.facing) - spec.IMAGE_SIZE // 2
    top = floor(body.y) - spec.IMAGE_SIZE // 2
    # Unsigned indices spare the inner loop numba's test for negative ones.
    first_row, first_column = np.uint32(top + GRID_ROWS // 2), np.uint32(left + GRID_COLUMNS // 2)
    for y in range(spec.IMAGE_SIZE):
        for x in range(spec.IMAGE_SIZE):
            image[y, x].terrain = rules.terrain[first_row + y, first_column + x]
    for index in range(foe.used):
        unit = foe.units[index]
        if unit.visible and (index == HERO or index >= FIRST_MINION):
            x, y = floor(unit.x * side.facing) - left, floor(unit.y) - top
            if 0 <= x < spec.IMAGE_SIZE and 0 <= y < spec.IMAGE_SIZE:
                image[y, x].enemies = max(image[y, x].enemies, 2 if index == HERO else 1)


@rule
def _write_progress(state: Record, side: Record, foe: Record, game: Record, rules: Record) -> None:
    hero, tick = side.hero, game.tick
    kit = rules.kits[hero.kit]
    state.clock = _byte(tick / (4 * TICKS_PER_SECOND))
    state.next_wave = _share(game.waves * rules.wave_period - tick, rules.wave_period)
    state.respawn = _wait(hero.respawn_at, tick)
    state.enemy_respawn = _wait(foe.hero.respawn_at, tick)
    state.gold_lead = _byte((side.score.gold - foe.score.gold) / 10)
    state.next_level = _share(hero.experience, experience_needed(hero, rules))
    if hero.items < kit.item_count:
        state.next_item = _share(hero.gold, kit.items[hero.items].cost)
    state.tower = _share(side.units[TOWER].health, side.units[TOWER].max_health)
    state.crystal = _share(side.units[CRYSTAL].health, side.units[CRYSTAL].max_health)
    state.enemy_tower = _share(foe.units[TOWER].health, foe.units[TOWER].max_health)
    state.enemy_crystal = _share(foe.units[CRYSTAL].health, foe.units[CRYSTAL].max_health)
    state.role[kit.role] = state.enemy_role[rules.kits[foe.hero.kit].role] = 1


@rule
def _write_situation(state: Record, side: Record, game: Record, rules: Record) -> None:
    body, seen, pending = side.units[HERO], side.last_seen, side.pending
    front = rules.kinds[CRYSTAL].x
    for index in range(FIRST_MINION, side.used):
        if side.units[index].alive:
            front = max(front, side.units[index].x * side.facing)
    state.wave_front = _byte(front * spec.PER_MAP_CELL)
    dx, dy = -body.x * side.facing, rules.pickup_y - body.y
    state.pickup_dx, state.pickup_dy = _cells(dx), _cells(dy)
    if body.alive and length(dx, dy) <= HERO_SIGHT:
        state.pickup = 1 if game.tick >= game.pickup_at else -1
    state.last_seen_x = _byte(seen.x * side.facing * spec.PER_MAP_CELL)
    state.last_seen_y = _byte(seen.y * spec.PER_MAP_CELL)
    state.last_seen_health = _share(seen.health, 1.0)
    state.last_seen_ago = _wait(game.tick, seen.tick)
    state.pending[pending.button] = 1
    state.pending_move_x, state.pending_move_y = pending.move_x, pending.move_y
    state.pending_offset_x, state.pending_offset_y = pending.offset_x, pending.offset_y


@rule
def observe(
    frame: Record, side: Record, foe: Record, game: Record, rules: Record, ranks: np.ndarray
) -> None:
    """Also notes, in `side.targets`, which unit stands behind each choice of target."""
    for choice in range(TARGET_MINIONS, TARGET_STRUCTURES):
        side.targets[choice] = NOBODY
    side.targets[TARGET_SELF], side.targets[TARGET_HERO] = SELF, HERO
    side.targets[TARGET_STRUCTURES], side.targets[TARGET_STRUCTURES + 1] = TOWER, CRYSTAL

    chosen = side.pending.target
    _write_hero(frame.hero[0], side, foe, side, rules, game.tick)
    frame.hero[0].chosen = chosen == SELF
    if foe.units[HERO].visible:
        _write_hero(frame.enemy_hero[0], foe, side, side, rules, game.tick)
        frame.enemy_hero[0].chosen = chosen == HERO
        _write_threats(frame.shots, side, foe, side, rules, game.tick)
    _write_minions(frame.enemy_minions, foe, side, rules, ranks, True)
    _write_minions(frame.minions, side, side, rules, ranks, False)
    _write_structures(frame.enemy_structures, foe, side, side, rules)
    _write_structures(frame.structures, side, foe, side, rules)
    for kind in range(TOWER, CRYSTAL + 1):
        frame.enemy_structures[kind - TOWER].chosen = chosen == kind and foe.units[kind].alive
    _write_threats(frame.threats, foe, side, side, rules, game.tick)
    _write_image(frame.image, side, foe, rules)
    _write_progress(frame.state, side, foe, game, rules)
    _write_situation(frame.state, side, game, rules)

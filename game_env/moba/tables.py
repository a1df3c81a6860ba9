"""Hero and map files as one record for the compiled rules, in ticks and cells per tick."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np

from game_env.moba import schema
from game_env.moba.state import (
    ATTACK,
    BUTTONS,
    CRYSTAL,
    MELEE,
    PASSIVE,
    RANGED,
    SIEGE,
    TICKS_PER_SECOND,
    TOWER,
    record,
)

_EFFECTS = get_args(schema.EffectName)
DAMAGE, STUN, SLOW, MARK, PUSH, PULL, SHIELD, HEAL, HASTE, FRENZY, VEIL, REFRESH, SHIFT = range(
    len(_EFFECTS)
)
MAX_HEROES = 16  # in one set of games
NO_DELIVERY, LOCKED, PROJECTILE, AREA = range(4)
BUSH, OPEN, WALL = -1, 0, 1
GRID_ROWS, GRID_COLUMNS = 48, 80  # the largest map, and walls as far as the local image reaches
INSTANT = 1000.0  # the speed of a hit that does not travel

EFFECT = record(
    kind="i4", amount="f4", per_level="f4", per_power="f4", per_missing_health="f4", ticks="i4"
)
EFFECTS = record(count="i4", kinds="i4", each=(EFFECT, schema.MAX_EFFECTS))  # a bit per kind
ABILITY = record(
    cooldown="i4",
    level="i4",
    mana="f4",
    windup="i4",
    range="f4",
    delivery="i4",
    speed="f4",
    radius="f4",
    delay="i4",
    dash_speed="f4",
    on_cast=EFFECTS,
    on_hit=EFFECTS,
    on_marked=EFFECTS,
    pierces="?",
    targets_self="?",
    targets_hero="?",
    targets_minion="?",
    targets_structure="?",
)
ITEM = record(cost="f4", power="f4", health="f4", speed="f4")
KIT = record(
    role="i4",
    health="f4",
    health_per_level="f4",
    mana="f4",
    mana_per_level="f4",
    health_regeneration="f4",
    mana_regeneration="f4",
    speed="f4",
    passive_every="i4",
    abilities=(ABILITY, len(BUTTONS)),
    item_count="i4",
    items=(ITEM, schema.MAX_ITEMS),
)
UNIT_KIND = record(
    health="f4",
    damage="f4",
    period="i4",
    reach="f4",
    speed="f4",
    gold="f4",
    experience="f4",
    x="f4",  # where blue's stands; the hero's is the fountain
    y="f4",
)
RULES = record(
    kinds=(UNIT_KIND, SIEGE + 1),
    terrain=("i1", (GRID_ROWS, GRID_COLUMNS)),
    half_width="f4",
    half_height="f4",
    time_limit="i4",
    wave_period="i4",
    wave_size="i4",
    wave=("i4", schema.MAX_WAVE),
    siege_every="i4",
    health_growth="f4",
    damage_growth="f4",
    structure_damage_growth="f4",
    lead_bonus="f4",
    fountain_radius="f4",
    fountain_restores="f4",
    fountain_damage="f4",
    pickup_y="f4",
    pickup_period="i4",
    pickup_restores="f4",
    gold_per_tick="f4",
    first_level_experience="f4",
    level_experience_growth="f4",
    respawn="i4",
    respawn_growth="f4",  # ticks of waiting per tick of the game
    recall="i4",
    recall_below="f4",
    kits=(KIT, 2 * MAX_HEROES),  # each hero's two stances
)

_MINION_KINDS = {"melee": MELEE, "ranged": RANGED, "siege": SIEGE}


def build_rules(heroes: Sequence[schema.Hero], lane: schema.Map) -> np.ndarray:
    """The rules for these heroes on a map: RULES [1]."""
    rules = np.zeros(1, RULES)
    for number, hero in enumerate(heroes):
        for shifted in (False, True):
            _fill_kit(rules[0]["kits"][2 * number + shifted], hero, shifted)
    _fill_units(rules[0], lane)
    _fill_terrain(rules[0], lane.terrain)
    _fill(
        rules[0],
        time_limit=_ticks(lane.time_limit),
        fountain_radius=lane.fountain.radius,
        fountain_restores=lane.fountain.restores / TICKS_PER_SECOND,
        fountain_damage=lane.fountain.damage / TICKS_PER_SECOND,
        pickup_period=_ticks(lane.pickup.period),
        pickup_restores=lane.pickup.restores,
        gold_per_tick=lane.economy.gold_per_second / TICKS_PER_SECOND,
        first_level_experience=lane.economy.first_level_experience,
        level_experience_growth=lane.economy.level_experience_growth,
        respawn=_ticks(lane.economy.respawn),
        respawn_growth=lane.economy.respawn_per_minute / 60,
        recall=_ticks(lane.economy.recall),
        recall_below=lane.economy.recall_below,
    )
    return rules


def _ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


def _fill(row: Any, **values: Any) -> None:
    for name, value in values.items():
        row[name] = value


def _fill_kit(kit: Any, hero: schema.Hero, shifted: bool) -> None:
    _fill(
        kit,
        **hero.model_dump(include={"health", "health_per_level", "mana", "mana_per_level"}),
        role=schema.ROLES.index(hero.role),
        health_regeneration=hero.health_regeneration / TICKS_PER_SECOND,
        mana_regeneration=hero.mana_regeneration / TICKS_PER_SECOND,
        speed=hero.speed / TICKS_PER_SECOND,
        passive_every=hero.passive.every,
        item_count=len(hero.items),
    )
    for button, ability in enumerate(hero.abilities(shifted), ATTACK):
        _fill_ability(kit["abilities"][button], ability)
    _fill_effects(kit["abilities"][PASSIVE]["on_hit"], hero.passive.on_hit)
    for index, item in enumerate(hero.items):
        kit["items"][index] = (item.cost, item.power, item.health, item.speed / TICKS_PER_SECOND)


def _fill_ability(row: Any, ability: schema.Ability) -> None:
    _fill(
        row,
        **ability.model_dump(include={"level", "mana", "range"}),
        **{f"targets_{name}": True for name in ability.targets},
        cooldown=_ticks(ability.cooldown),
        windup=_ticks(ability.windup),
        dash_speed=ability.dash.speed / TICKS_PER_SECOND if ability.dash else 0,
        speed=INSTANT,
    )
    if shot := ability.projectile:
        speed = shot.speed / TICKS_PER_SECOND
        _fill(row, delivery=PROJECTILE, speed=speed, radius=shot.radius, pierces=shot.pierces)
    if area := ability.area:
        _fill(row, delivery=AREA, radius=area.radius, delay=_ticks(area.delay))
    if ability.locks_on:
        row["delivery"] = LOCKED
    for when in ("on_cast", "on_hit", "on_marked"):
        _fill_effects(row[when], getattr(ability, when))


def _fill_effects(row: Any, effects: Sequence[schema.Effect]) -> None:
    row["count"] = len(effects)
    for index, e in enumerate(effects):
        kind = _EFFECTS.index(e.effect)
        strength = (e.amount, e.per_level, e.per_power, e.per_missing_health)
        row["each"][index] = (kind, *strength, max(_ticks(e.seconds), 1))
        row["kinds"] |= 1 << kind


def _fill_units(rules: Any, lane: schema.Map) -> None:
    kinds = rules["kinds"]
    _fill(kinds[0], gold=lane.economy.kill_gold, experience=lane.economy.kill_experience)
    for name, kind in {"tower": TOWER, "crystal": CRYSTAL, **_MINION_KINDS}.items():
        stats = getattr(lane, name).model_dump()
        stats["period"] = _ticks(stats["period"])
        stats["speed"] = stats.get("speed", 0) / TICKS_PER_SECOND
        _fill(kinds[kind], **stats)
    waves = lane.waves
    rules["wave"][: len(waves.minions)] = [_MINION_KINDS[name] for name in waves.minions]
    _fill(
        rules,
        **waves.model_dump(exclude={"period", "minions"}),
        wave_period=_ticks(waves.period),
        wave_size=len(waves.minions),
    )


def _fill_terrain(rules: Any, drawing: str) -> None:
    cells = np.array([list(row) for row in drawing.split()])
    height, width = cells.shape
    half = np.select([np.isin(cells, list("#TC")), cells == "~"], [WALL, BUSH], OPEN)
    margins = [[(GRID_ROWS - height) // 2] * 2, [GRID_COLUMNS // 2 - width] * 2]
    terrain = np.pad(np.hstack([half, half[:, ::-1]]), margins, constant_values=WALL)
    centres = {
        mark: np.argwhere(cells == mark).mean(axis=0) + 0.5 - (height / 2, width) for mark in "FTC+"
    }
    for kind, mark in enumerate("FTC"):
        _fill(rules["kinds"][kind], y=centres[mark][0], x=centres[mark][1])
    _fill(
        rules, terrain=terrain, half_width=width, half_height=height / 2, pickup_y=centres["+"][0]
    )

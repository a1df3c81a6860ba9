"""The MOBA's observation fields and action heads.

Everything is in the observer's view: its own base is at negative x. Each feature's scale below
also tells how it is stored.
"""

import numpy as np

from game_env.moba.schema import ROLES
from game_env.moba.state import (
    ATTACK,
    BUTTONS,
    MOVE,
    MOVE_STEPS,
    OFFSET_STEPS,
    RULES_VERSION,
    SEEN_MINIONS,
    SKILL_1,
    SUMMONER,
    TARGETS,
)
from moba_core.spec import Feature, Field, GameSpec, Head

SEEN_ALLIES = 4
SEEN_THREATS = 3
SEEN_SHOTS = 2
IMAGE_SIZE = 9  # cells, centred on the hero

PER_CELL = 8  # a length between things
PER_MAP_CELL = 4  # a place on the map
PER_SPEED = 128  # cells per tick
PER_SHARE = 100
PER_BLOW = 16
HEALTH_STEP = 32

FLAG = 1.0  # 0 or 1
LENGTH = 1 / 40  # eighths of a cell, saturating at 16 cells
MARGIN = 1 / 16  # eighths of a cell, saturating at 4 cells
PLACE_X, PLACE_Y = 1 / 50, 1 / 16  # quarter cells from the map's centre
SPEED = 1 / 16  # 128ths of a cell per tick
SHARE = 1 / 60  # percent
SHORT_TIME, LONG_TIME = 1 / 8, 1 / 60  # decisions, saturating at 127
COUNT = 1 / 5


def _features(**scales: float) -> tuple[Feature, ...]:
    return tuple(Feature(name=name, scale=scale) for name, scale in scales.items())


_UNIT = _features(
    present=FLAG,
    dx=LENGTH,
    dy=LENGTH,
    distance=LENGTH,
    health=SHARE,
    in_reach=FLAG,  # of the observer's basic attack
    chosen=FLAG,  # the target of the pending action
)
_HERO = _UNIT + _features(
    x=PLACE_X,
    y=PLACE_Y,
    vx=SPEED,
    vy=SPEED,
    health_points=1 / 32,  # in steps of HEALTH_STEP
    shield=1 / 8,  # likewise
    mana=SHARE,
    level=COUNT,
    items=COUNT,
    attack_range=LENGTH,
    passive=SHARE,  # how near it is to firing
    stunned=SHORT_TIME,
    marked=1 / 16,  # decisions
    slowed=FLAG,
    hasted=FLAG,
    in_bush=FLAG,
    recall=SHARE,  # progress
    attacking=FLAG,
    casting=FLAG,
    guard_margin=MARGIN,  # outside (+) or inside (-) the reach of the structure that would shoot
    attack_wait=SHORT_TIME,
    skill_1_wait=LONG_TIME,
    skill_2_wait=LONG_TIME,
    skill_3_wait=LONG_TIME,
    summoner_wait=LONG_TIME,
)
_MINION = _UNIT + _features(
    blows=1 / 40,  # its health, in 16ths of the observer's basic attack
    ranged=FLAG,
    siege=FLAG,
    fighting=FLAG,
    targets_hero=FLAG,
)
_STRUCTURE = _UNIT + _features(
    crystal=FLAG,
    active=FLAG,  # it shoots, and can be hurt
    targets_hero=FLAG,
    targets_minion=FLAG,
    minions_near=1 / 3,  # attacking minions within its reach
)
_THREAT = _features(
    present=FLAG,
    dx=LENGTH,
    dy=LENGTH,
    vx=1 / 48,
    vy=1 / 48,
    radius=MARGIN,
    time_left=SHORT_TIME,
    miss_x=MARGIN,  # from the hero to the nearest point of its path
    miss_y=MARGIN,
    on_course=FLAG,  # it will hit a hero who stands still
)
_STATE = _features(
    clock=1 / 60,  # steps of four seconds
    next_wave=SHARE,
    respawn=LONG_TIME,
    enemy_respawn=LONG_TIME,
    gold_lead=1 / 40,  # in tens; the scoreboard is public
    next_level=SHARE,
    next_item=SHARE,
    tower=SHARE,
    crystal=SHARE,
    enemy_tower=SHARE,
    enemy_crystal=SHARE,
    wave_front=PLACE_X,  # the foremost allied minion, or the own crystal
    pickup_dx=LENGTH,
    pickup_dy=LENGTH,
    pickup=FLAG,  # 1 there, -1 gone, 0 out of sight
    last_seen_x=PLACE_X,
    last_seen_y=PLACE_Y,
    last_seen_health=SHARE,
    last_seen_ago=LONG_TIME,
    pending_move_x=1 / MOVE_STEPS,
    pending_move_y=1 / MOVE_STEPS,
    pending_offset_x=1 / OFFSET_STEPS,
    pending_offset_y=1 / OFFSET_STEPS,
)
_ONE_HOTS = {"pending": BUTTONS, "role": ROLES, "enemy_role": ROLES}
_ONE_HOT_FEATURES = tuple(
    Feature(name=f"{group}_{name}") for group, names in _ONE_HOTS.items() for name in names
)
_IMAGE = _features(
    terrain=FLAG,  # 1 wall, -1 bush
    enemies=FLAG,  # 1 minion, 2 hero
)

_AIMED = tuple(range(SKILL_1, SUMMONER + 1))

SPEC = GameSpec(
    name="moba",
    rules_version=RULES_VERSION,
    agents=2,
    fields=(
        Field(name="hero", features=_HERO, extent=(1,)),
        Field(name="enemy_hero", features=_HERO, extent=(1,)),
        Field(name="enemy_minions", features=_MINION, extent=(SEEN_MINIONS,)),
        Field(name="enemy_structures", features=_STRUCTURE, extent=(2,)),
        Field(name="minions", features=_MINION, extent=(SEEN_ALLIES,)),
        Field(name="structures", features=_STRUCTURE, extent=(2,)),
        Field(name="threats", features=_THREAT, extent=(SEEN_THREATS,)),
        Field(name="shots", features=_THREAT, extent=(SEEN_SHOTS,)),  # own, from the enemy hero
        Field(name="image", features=_IMAGE, extent=(IMAGE_SIZE, IMAGE_SIZE)),
        Field(name="state", features=_STATE + _ONE_HOT_FEATURES),
    ),
    heads=(
        Head(name="button", size=len(BUTTONS)),
        Head(name="move_x", size=2 * MOVE_STEPS + 1, used_by=(MOVE,)),
        Head(name="move_y", size=2 * MOVE_STEPS + 1, used_by=(MOVE,)),
        Head(name="offset_x", size=2 * OFFSET_STEPS + 1, used_by=_AIMED),
        Head(name="offset_y", size=2 * OFFSET_STEPS + 1, used_by=_AIMED),
        Head(
            name="target",
            size=TARGETS,
            used_by=(ATTACK, *_AIMED),
            mask_per_button=True,
            points_at=("hero", "enemy_hero", "enemy_minions", "enemy_structures"),
        ),
    ),
)


def _named_frame() -> np.dtype:
    def columns(features: tuple[Feature, ...]) -> list[tuple[str, str]]:
        return [(feature.name, "i1") for feature in features]

    state = [*columns(_STATE), *((group, "i1", len(names)) for group, names in _ONE_HOTS.items())]
    rows = [(f.name, columns(f.features), f.extent) for f in SPEC.fields if f.extent]
    # numba has no boolean arrays inside records.
    masks = [(head.name, "u1", SPEC.mask_shape(head)) for head in SPEC.heads]
    return np.dtype([*rows, ("state", state), ("masks", masks), ("can_act", "?")])


NAMED_FRAME = _named_frame()
"""The bytes of `SPEC.frame_dtype` with a name on each feature: `frames.view(NAMED_FRAME)`."""

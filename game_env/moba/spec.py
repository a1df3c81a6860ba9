"""The MOBA's observation fields and action heads.

Everything is in the observer's view: its own base is at negative x.
"""

import numpy as np

from game_env.moba.schema import ROLES
from game_env.moba.state import (
    ATTACK,
    BUTTONS,
    LEAD_PER_STEP,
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

# How a kind of feature is stored, and the scale that the network reads it by.
FLAG = ("0 or 1", 1.0)
CODE = ("a code", 1.0)
LENGTH = (f"1/{PER_CELL} cell", 1 / 40)
MARGIN = (f"1/{PER_CELL} cell, up to 4 cells", 1 / 16)
PLACE_X, PLACE_Y = ((f"1/{PER_MAP_CELL} cell", scale) for scale in (1 / 50, 1 / 16))
SPEED, SHOT_SPEED = ((f"1/{PER_SPEED} cell per tick", scale) for scale in (1 / 16, 1 / 48))
SHARE = ("percent", 1 / 60)
SHORT_TIME, TIME, LONG_TIME = (("decisions", scale) for scale in (1 / 8, 1 / 16, 1 / 60))
COUNT = ("a count", 1 / 5)
MOVE_STEP, OFFSET_STEP = (("steps", 1 / steps) for steps in (MOVE_STEPS, OFFSET_STEPS))


def _features(**features: tuple[tuple[str, float], str]) -> tuple[Feature, ...]:
    return tuple(
        Feature(name=name, scale=scale, unit=unit, meaning=meaning)
        for name, ((unit, scale), meaning) in features.items()
    )


_UNIT = _features(
    present=(FLAG, "the row holds a unit that is alive and in sight"),
    dx=(LENGTH, "from the observer's hero"),
    dy=(LENGTH, "likewise"),
    distance=(LENGTH, "likewise"),
    health=(SHARE, "of its bar"),
    in_reach=(FLAG, "of the observer's basic attack"),
    chosen=(FLAG, "it is the target of the pending action"),
)
_HERO = _UNIT + _features(
    x=(PLACE_X, "from the map's centre"),
    y=(PLACE_Y, "likewise"),
    vx=(SPEED, "velocity"),
    vy=(SPEED, "likewise"),
    health_points=((f"{HEALTH_STEP} points", 1 / 32), "health left"),
    shield=((f"{HEALTH_STEP} points", 1 / 8), "shield left"),
    mana=(SHARE, "of its bar"),
    level=(COUNT, "from 1"),
    items=(COUNT, "bought so far"),
    attack_range=(LENGTH, "in its present stance"),
    passive=(SHARE, "how near the passive is to firing"),
    stunned=(SHORT_TIME, "time left, also of a push or a pull"),
    marked=(TIME, "time left"),
    slowed=(FLAG, "it walks slower"),
    hasted=(FLAG, "it walks faster"),
    frenzied=(FLAG, "it attacks faster"),
    veiled=(FLAG, "it is seen only from close by"),
    shifted=(FLAG, "it is in its other stance"),
    in_bush=(FLAG, "it stands in a bush"),
    recall=(SHARE, "progress"),
    attacking=(FLAG, "it is winding up a basic attack"),
    casting=(FLAG, "it is winding up a skill"),
    guard_margin=(MARGIN, "outside (+) or inside (-) the reach of the structure that shoots it"),
    attack_wait=(SHORT_TIME, "cooldown left"),
    skill_1_wait=(LONG_TIME, "likewise"),
    skill_2_wait=(LONG_TIME, "likewise"),
    skill_3_wait=(LONG_TIME, "likewise"),
    summoner_wait=(LONG_TIME, "likewise"),
)
_MINION = _UNIT + _features(
    blows=((f"1/{PER_BLOW} attack", 1 / 40), "its health, in the observer's basic attacks"),
    ranged=(FLAG, "its kind"),
    siege=(FLAG, "likewise"),
    fighting=(FLAG, "it has a target"),
    targets_hero=(FLAG, "that target is a hero"),
)
_STRUCTURE = _UNIT + _features(
    crystal=(FLAG, "it is not the tower"),
    active=(FLAG, "it shoots, and can be hurt"),
    targets_hero=(FLAG, "it is shooting a hero"),
    targets_minion=(FLAG, "it is shooting a minion"),
    minions_near=(("a count", 1 / 3), "attacking minions within its reach"),
)
_THREAT = _features(
    present=(FLAG, "the row holds an aimed shot or an area"),
    dx=(LENGTH, "from the hero that it threatens"),
    dy=(LENGTH, "likewise"),
    vx=(SHOT_SPEED, "velocity; 0 for an area"),
    vy=(SHOT_SPEED, "likewise"),
    radius=((LENGTH[0], 1 / 16), "its size"),
    time_left=(SHORT_TIME, "until it ends or bursts"),
    miss_x=(MARGIN, "from that hero to the nearest point of its path"),
    miss_y=(MARGIN, "likewise"),
    on_course=(FLAG, "it will hit a hero who stands still"),
)
_STATE = _features(
    clock=(("4 seconds", 1 / 60), "since the start"),
    next_wave=(SHARE, "of the wait that is left"),
    respawn=(LONG_TIME, "time left"),
    enemy_respawn=(LONG_TIME, "likewise; it is public"),
    gold_lead=(("10 gold", 1 / 40), "earned, minus the enemy's; it is public"),
    next_level=(SHARE, "progress"),
    next_item=(SHARE, "likewise"),
    tower=(SHARE, "health"),
    crystal=(SHARE, "likewise"),
    enemy_tower=(SHARE, "likewise"),
    enemy_crystal=(SHARE, "likewise"),
    wave_front=(PLACE_X, "the foremost allied minion, or else the own crystal"),
    pickup_dx=(LENGTH, "from the observer's hero"),
    pickup_dy=(LENGTH, "likewise"),
    pickup=(CODE, "1 there, -1 gone, 0 out of sight"),
    last_seen_x=(PLACE_X, "the enemy hero, when it was last in sight"),
    last_seen_y=(PLACE_Y, "likewise"),
    last_seen_health=(SHARE, "likewise"),
    last_seen_ago=(LONG_TIME, "time since then"),
    pending_move_x=(MOVE_STEP, "of the action that takes effect next"),
    pending_move_y=(MOVE_STEP, "likewise"),
    pending_offset_x=(OFFSET_STEP, "likewise"),
    pending_offset_y=(OFFSET_STEP, "likewise"),
)
_ONE_HOTS = {"pending": BUTTONS, "role": ROLES, "enemy_role": ROLES}
_ONE_HOT_FEATURES = _features(
    **{
        f"{group}_{name}": (FLAG, f"one-hot: {meaning}")
        for (group, names), meaning in zip(
            _ONE_HOTS.items(), ("the next button", "own role", "the enemy's role"), strict=True
        )
        for name in names
    }
)
_IMAGE = _features(
    terrain=(CODE, "1 wall, -1 bush, 0 open"),
    enemies=(CODE, "1 minion, 2 hero, 0 none in sight"),
)

_FIELDS = (
    ("hero", _HERO, (1,), "the observer's hero; `present` stays 1 while it is dead"),
    ("enemy_hero", _HERO, (1,), "the enemy hero"),
    ("enemy_minions", _MINION, (SEEN_MINIONS,), "enemy minions, nearest first"),
    ("enemy_structures", _STRUCTURE, (2,), "the enemy's tower and crystal"),
    ("minions", _MINION, (SEEN_ALLIES,), "allied minions, nearest first"),
    ("structures", _STRUCTURE, (2,), "the own tower and crystal"),
    ("threats", _THREAT, (SEEN_THREATS,), "enemy skills in flight that can be dodged"),
    ("shots", _THREAT, (SEEN_SHOTS,), "own such skills, while the enemy hero is in sight"),
    ("image", _IMAGE, (IMAGE_SIZE, IMAGE_SIZE), "the cells around the hero, by y and then x"),
    ("state", _STATE + _ONE_HOT_FEATURES, (), "the rest"),
)
_AIMED = tuple(range(SKILL_1, SUMMONER + 1))
_MOVE = f"-{MOVE_STEPS} to {MOVE_STEPS}: with the other axis, a direction to walk in at full speed"
_OFFSET = (
    f"-{OFFSET_STEPS} to {OFFSET_STEPS}: the aim, from the target. A step is {LEAD_PER_STEP} cells "
    f"from an enemy, or 1/{OFFSET_STEPS} of the range from oneself"
)

SPEC = GameSpec(
    name="moba",
    rules_version=RULES_VERSION,
    agents=2,
    fields=tuple(
        Field(name=name, features=features, extent=extent, meaning=meaning)
        for name, features, extent, meaning in _FIELDS
    ),
    heads=(
        Head(name="button", size=len(BUTTONS), meaning=", ".join(BUTTONS)),
        *(
            Head(name=f"move_{axis}", size=2 * MOVE_STEPS + 1, used_by=(MOVE,), meaning=_MOVE)
            for axis in "xy"
        ),
        *(
            Head(name=f"offset_{axis}", size=2 * OFFSET_STEPS + 1, used_by=_AIMED, meaning=_OFFSET)
            for axis in "xy"
        ),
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

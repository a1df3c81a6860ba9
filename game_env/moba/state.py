"""The state of one game, as nested records that compiled rules read by name.

Lengths are in cells. Times are ticks, and a timer holds the tick at which it runs out. The centre
line is x = 0 with blue on the left, so mirroring is an exact change of sign.
"""

from typing import Any

import numpy as np

from moba_core.settings import RewardWeights

RULES_VERSION = 2
TICKS_PER_SECOND = 30
TICKS_PER_DECISION = 4
DECISIONS_PER_MINUTE = 60 * TICKS_PER_SECOND // TICKS_PER_DECISION
BURST = 3  # actions that a capped side can save up
MAX_LEVEL = 12
SIDES = ("blue", "red")

# A unit's kind. The first three are also that unit's index in `side.units`.
HERO, TOWER, CRYSTAL, MELEE, RANGED, SIEGE = range(6)
FIRST_MINION = 3
UNITS = FIRST_MINION + 12
NOBODY = -1
MISSILES = 8

BUTTONS = ("wait", "move", "attack", "skill_1", "skill_2", "skill_3", "summoner", "recall")
WAIT, MOVE, ATTACK, SKILL_1, SKILL_2, SKILL_3, SUMMONER, RECALL = range(len(BUTTONS))
# A hero's abilities are indexed by their buttons. The passive has none, and borrows this one.
PASSIVE = WAIT

# The target head's choices: oneself, the enemy hero, the nearest enemy minions, tower, crystal.
SEEN_MINIONS = 6
TARGET_SELF, TARGET_HERO, TARGET_MINIONS = 0, 1, 2
TARGET_STRUCTURES = TARGET_MINIONS + SEEN_MINIONS
TARGETS = TARGET_STRUCTURES + 2
SELF = -2  # in place of an enemy unit's index

MOVE_STEPS = 2  # move X and Y run from -2 to 2
OFFSET_STEPS = 3  # offset X and Y run from -3 to 3
LEAD_PER_STEP = 0.75  # cells per offset step when the aim is anchored on an enemy


def record(**fields: Any) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


UNIT = record(
    x="f4",
    y="f4",
    vx="f4",  # cells per tick
    vy="f4",
    health="f4",
    max_health="f4",
    harm="f4",  # damage taken this tick, settled for both sides at once
    damage="f4",  # of one basic attack
    structure_damage="f4",  # a minion's
    radius="f4",
    lane_y="f4",
    slow="f4",
    slowed_until="i4",
    stunned_until="i4",
    pushed_until="i4",  # a stunned hero keeps its velocity until then
    marked_at="i4",
    marked_until="i4",
    attack_at="i4",
    struck_by_hero_at="i4",
    died_at="i4",
    kind="i1",
    target="i1",
    streak="i1",  # a structure's shots in a row at the hero
    alive="?",
    visible="?",  # to the enemy
)

ORDER = record(button="i1", target="i1", move_x="i1", move_y="i1", offset_x="i1", offset_y="i1")

HERO_STATE = record(
    kit="i4",  # index into `rules.kits`: twice the hero's number, plus 1 in its other stance
    level="i4",
    experience="f4",  # towards the next level
    gold="f4",  # unspent
    items="i4",
    power="f4",
    speed="f4",
    mana="f4",
    max_mana="f4",
    healing="f4",  # this tick's, settled with the harm
    shield="f4",
    shielded_until="i4",
    haste="f4",
    hasted_until="i4",
    frenzy="f4",
    frenzied_until="i4",
    veiled_until="i4",
    ready_at=("i4", len(BUTTONS)),
    passive_hits="i4",
    casting="i4",  # the button being wound up, or WAIT
    cast_target="i4",
    busy_until="i4",
    aim_x="f4",
    aim_y="f4",
    dashing_until="i4",
    recall_at="i4",  # 0 when not recalling
    respawn_at="i4",
    revealed_until="i4",
    provoked_until="i4",  # has just hurt the enemy hero
)

MISSILE = record(
    x="f4",
    y="f4",
    vx="f4",
    vy="f4",
    left_at="i4",
    ends_at="i4",
    struck="i4",  # a bit for each unit that it has hit
    kit="i1",  # that it left from, which a change of stance does not alter
    button="i1",
    target="i1",
    active="?",
)

SIGHTING = record(x="f4", y="f4", health="f4", tick="i4")

TERMS = tuple(RewardWeights.model_fields)
SCORE = record(**dict.fromkeys(TERMS, "f8"))
# Skills that can miss: how many have ended, and how many of those hit anything, or the hero.
AIM = record(shots="i4", hits="i4", hero_hits="i4")

SIDE = record(
    units=(UNIT, UNITS),
    used="i4",  # no unit at this index or beyond is alive
    flying="i4",  # active missiles
    hero=HERO_STATE,
    missiles=(MISSILE, MISSILES),
    order=ORDER,
    pending=ORDER,
    targets=("i1", TARGETS),  # the unit behind each choice in the last frame
    last_seen=SIGHTING,  # of the enemy hero
    score=SCORE,  # running totals of the reward's terms
    paid="f8",  # their weighted sum at the last decision
    aim=AIM,
    facing="f4",  # +1 for blue, -1 for red
    delay="i4",  # reaction delay, in decisions
    # Under a cap on actions:
    refill="f4",  # actions earned per decision; 0 without a cap
    debt="f4",  # actions spent, and not yet earned back
    given=ORDER,  # the last one
    held="?",  # it could act, but for the cap
)

GAME = record(sides=(SIDE, 2), random="u8", tick="i4", waves="i4", pickup_at="i4")

"""How well each bot plays. All three share one set of tactics."""

from typing import NamedTuple


class Style(NamedTuple):
    """The defaults are the hard bot. Lengths are in cells, and health and mana are shares."""

    alertness: float = 1.0  # the chance of thinking at a decision, rather than carrying on
    casting: float = 1.0  # the chance of considering skills when it thinks
    dodging: float = 1.0  # the chance of reacting to a threat when it thinks
    lead: float = 0.8  # how much of the enemy's motion it aims ahead of
    lead_after: float = 4.0  # decisions that the enemy must hold its course to be led
    aim_error: float = 0.0
    combos: bool = True  # saves the finisher for a marked enemy, and never shoots into minions
    last_hits: bool = True
    kites: bool = True  # moves between attacks
    minds_tower: bool = True
    retreat_health: float = 0.18
    pickup_health: float = 0.9
    heal_health: float = 0.5
    push_mana: float = 0.26  # above this it spends skills on minions
    trade_lead: float = -0.14  # attacks the hero when this far ahead in health
    trade_minions: float = 3.5  # and when no more enemy minions than this would answer
    chase_lead: float = 0.0  # runs the hero down when this far ahead
    spacing: float = 5.75  # kept from the enemy hero
    caution: float = 1.35  # extra spacing when behind in health
    behind_wave: float = 1.0
    waiting_x: float = -2.0  # where it waits for the next wave
    minion_gap: float = 3.05  # kept from the nearest enemy minion
    weave: float = 1.9  # how far it sidesteps
    shot_range: float = 0.92  # the share of a projectile's range that it shoots within
    finish_blows: float = 1.1  # dives for a hero with this many attacks of health left
    seal_mana: float = 1.05  # above this it uses the finisher without a mark
    last_hit_blows: float = 1.33  # minion health, in attacks, at which it starts the last hit
    hold_blows: float = 2.3  # below this it waits for the last hit


STYLES = {
    "easy": Style(
        alertness=0.3,
        casting=0.1,
        dodging=0.0,
        lead=0.0,
        aim_error=2.0,
        combos=False,
        last_hits=False,
        kites=False,
        minds_tower=False,
        retreat_health=0.15,
        pickup_health=0.0,
        push_mana=2.0,
    ),
    "normal": Style(
        alertness=0.6,
        casting=0.3,
        dodging=0.2,
        lead=0.0,
        aim_error=1.0,
        combos=False,
        kites=False,
        pickup_health=0.5,
        push_mana=2.0,
    ),
    "hard": Style(),
}

"""How well each bot plays. All share one set of tactics, with numbers per role and level."""

from pathlib import Path

import numpy as np

from game_env.moba.schema import ROLES
from game_env.moba.state import record
from moba_core.toml_file import read_toml

HARD_FILE = Path(__file__).with_name("hard.toml")

_BY_ROLE = read_toml(HARD_FILE)
_FLAWLESS = {
    "alertness": 1.0,  # the chance of thinking at a decision, rather than carrying on
    "casting": 1.0,  # the chance of considering skills when it thinks
    "dodging": 1.0,  # the chance of reacting to a threat when it thinks
    "aim_error": 0.0,  # cells
    "combos": True,  # saves the finisher for a marked enemy, and never shoots into minions
    "last_hits": True,
    "kites": True,  # moves between attacks, and uses skills to get away
    "minds_tower": True,
}
STYLE = record(**dict.fromkeys([*_FLAWLESS, *_BY_ROLE], "f4"))


def _styles(**flaws: float) -> np.ndarray:
    styles = np.zeros(len(ROLES), STYLE)
    for name, value in (_FLAWLESS | _BY_ROLE | flaws).items():
        styles[name] = value
    return styles


STYLES = {
    "easy": _styles(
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
    "normal": _styles(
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
    "hard": _styles(),
}
"""Per level, STYLE [role]."""

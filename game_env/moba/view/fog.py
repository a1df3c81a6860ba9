"""Scenes as one side may see them."""

import numpy as np

from game_env.moba.state import CRYSTAL, HERO, TOWER
from game_env.moba.view.scene import Stage

_PUBLIC = ("role", "gold", "kills", "respawn")
_PRIVATE = ("damage", "aim_x", "aim_y", "experience", "last_hits", "shots", "hits")


def seen_by(scenes: np.ndarray, side: int, stage: Stage) -> np.ndarray:
    """A copy of SCENE [n], with zeros for all that fog hides from `side`."""
    scenes = scenes.copy()
    own, foe = scenes["sides"][:, side], scenes["sides"][:, 1 - side]
    eyes = own["units"][:, None]  # [n, 1, unit]
    reach = np.array(stage.sight).take(eyes["kind"], mode="clip")

    def watchers(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Which units see these places [n, place]: bool [n, place, unit]."""
        gaps = np.hypot(x[..., None] - eyes["x"], y[..., None] - eyes["y"])
        return eyes["alive"] & (gaps <= reach)

    units, missiles = foe["units"], foe["missiles"]
    known = units["visible"] | (units["fell"] & watchers(units["x"], units["y"]).any(axis=-1))
    known[:, [TOWER, CRYSTAL]] = True
    units[~known] = 0
    missiles[(missiles["delivery"] == 0) | ~watchers(missiles["x"], missiles["y"]).any(axis=-1)] = 0
    for name in foe["hero"].dtype.names or ():
        if name not in _PUBLIC:
            foe["hero"][name][~known[:, HERO] | (name in _PRIVATE)] = 0
    scenes["pickup"] &= watchers(np.zeros((1, 1)), np.full((1, 1), stage.pickup_y))[:, 0, HERO]
    own["units"]["visible"] = own["units"]["alive"]  # or it would tell where the enemy looks
    return scenes

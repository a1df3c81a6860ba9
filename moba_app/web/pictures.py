"""Scenes and minds as the page reads them."""

from typing import Any, Literal

import numpy as np

from game_env.moba.state import SIDES
from game_env.moba.view.fog import seen_by
from game_env.moba.view.scene import Stage
from moba_app.arena.minds import MIND
from moba_app.arena.replay import About, Replay

type View = Literal["blue", "red", "all"]
type Picture = dict[str, Any]


def pictures_of(
    scenes: np.ndarray, minds: np.ndarray | None, stage: Stage, view: View
) -> list[Picture]:
    """Of SCENE [n], and the MIND [n, side] that led to each, as far as `view` may know them."""
    if view != "all":
        scenes = seen_by(scenes, SIDES.index(view), stage)
    pictures = [
        {"seconds": round(seconds, 3), "pickup": pickup, "sides": [{}, {}]}
        for seconds, pickup in scenes[["seconds", "pickup"]].tolist()
    ]
    for s, name in enumerate(SIDES):
        side, shown = scenes["sides"][:, s], [picture["sides"][s] for picture in pictures]
        for each, hero in zip(shown, _plain(side["hero"]), strict=True):
            each |= {"hero": hero, "units": [], "missiles": []}
        units, missiles = side["units"], side["missiles"]
        for part, there in (
            ("units", units["alive"] | units["fell"]),
            ("missiles", missiles["delivery"] > 0),
        ):
            places = np.argwhere(there).tolist()
            for (n, index), row in zip(places, _plain(side[part][there]), strict=True):
                shown[n][part].append(row | {"id": index})
        if minds is not None and view in (name, "all") and minds["buttons"][:, s].any():
            for each, mind in zip(shown, _plain(minds[:, s]), strict=True):
                each["mind"] = mind
    return pictures


def heading_of(about: About) -> dict[str, Any]:
    """What the page needs before a game's first picture. The seed would give the future away."""
    return about.model_dump(include={"players", "stage", "cards", "winner", "finished"})


def reel_of(replay: Replay, view: View) -> dict[str, Any]:
    minds = np.concatenate([np.zeros((1, 2), MIND), replay.minds])
    pictures = pictures_of(replay.scenes, minds, replay.about.stage, view)
    return heading_of(replay.about) | {"pictures": pictures}


def _plain(records: np.ndarray) -> list[dict[str, Any]]:
    """With numbers rounded, and without the flags that are off."""
    names = records.dtype.names or ()
    columns = [
        np.nan_to_num(column.astype(float).round(3)) if column.dtype.kind == "f" else column
        for column in (records[name] for name in names)
    ]
    return [
        {name: value for name, value in zip(names, row, strict=True) if value is not False}
        for row in zip(*(column.tolist() for column in columns), strict=True)
    ]

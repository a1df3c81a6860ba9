"""A replay as an animated GIF."""

import io
from collections.abc import Callable
from math import ceil
from pathlib import Path

import numpy as np
from PIL import Image

from game_env.moba.view.painter import COLOURS, Painter
from moba_app.arena.replay import Replay
from moba_core.errors import UserError
from moba_core.files import check_writable, write_atomically

FRAME_SECONDS = 0.1
MAX_FRAMES = 1500  # Pillow holds them all in memory
LAST_FRAME_SECONDS = 2.0


def write_gif(
    replay: Replay,
    path: str | Path,
    speed: float = 4.0,
    start: float = 0.0,
    end: float | None = None,
    on_progress: Callable[[float], object] = lambda _: None,
) -> None:
    """Draw the game from `start` to `end` seconds, at about `speed` times the game's pace."""
    path, seconds = Path(path).expanduser(), replay.scenes["seconds"]
    if path.suffix.lower() != ".gif":
        raise UserError(f"{path}: the name must end in .gif")
    check_writable(path.parent)
    if not 0.1 <= speed <= 1000:
        raise UserError("the speed must be from 0.1 to 1000")
    shown = np.flatnonzero((seconds >= start) & (seconds <= (np.inf if end is None else end)))
    if len(shown) < 2:
        raise UserError(f"nothing lies between start and end; the game lasts {seconds[-1]:.0f} s")
    decision = float(seconds[shown[1]] - seconds[shown[0]])
    stride = max(round(speed * FRAME_SECONDS / decision), ceil(len(shown) / MAX_FRAMES))
    chosen = [*shown[:-1:stride], shown[-1]]

    painter, about = Painter(replay.about.stage), replay.about
    names = [
        f"{hero}, {player[-24:]}" for hero, player in zip(about.heroes, about.players, strict=True)
    ]
    # One palette for all frames, so that only what moves is stored.
    samples = [painter.paint(replay.scenes[i], names) for i in chosen[:: ceil(len(chosen) / 8)]]
    palette = Image.fromarray(np.vstack([np.asarray(x) for x in samples]))
    palette = palette.quantize(120, Image.Quantize.FASTOCTREE)
    palette.putpalette(
        [*np.ravel(COLOURS), *(palette.getpalette() or ())]
    )  # even if no sample has one
    frames = []
    for index in chosen:
        picture = painter.paint(replay.scenes[index], names)
        frames.append(picture.quantize(palette=palette, dither=Image.Dither.NONE))
        on_progress(len(frames) / len(chosen))
    delay = max(round(100 * stride * decision / speed), 2) * 10  # a GIF counts in 10 ms
    delays = [delay] * (len(frames) - 1) + [1000 * LAST_FRAME_SECONDS]
    buffer = io.BytesIO()
    frames[0].save(buffer, "GIF", append_images=frames[1:], duration=delays, loop=0, optimize=False)
    write_atomically(path, buffer.getvalue())

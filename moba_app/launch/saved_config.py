"""A config in a folder, with copies of all the files that it names."""

from functools import cache
from pathlib import Path

import tomli_w

from moba_core.config import Config, layered, merged
from moba_core.files import write_atomically
from moba_core.players import player_file, save_mixture, sources
from moba_core.run_folder import LEAGUE_FILE, RunFolder
from moba_core.shelf import model_hash


def save_config(folder: RunFolder, config: Config, only_given: bool = False) -> Config:
    """The saved file names the copies. So does the returned config, for players."""
    copies: dict[str, Path] = {}

    def copy(original: str) -> str:
        if original not in copies:
            source = Path(original).expanduser()
            taken = any(path.name.lower() == source.name.lower() for path in copies.values())
            copies[original] = folder.game_files / (str(len(copies)) if taken else "") / source.name
            write_atomically(copies[original], source.read_bytes())
        return str(copies[original].relative_to(folder.path))

    home = folder.path.resolve()
    kept = cache(lambda player: _keep(player, home))
    values = config.model_dump(exclude_unset=only_given)
    values["game"] = config.game.with_files(copy).model_dump(include=set(values.get("game", ())))
    relative = config.players(lambda player: str(kept(player).relative_to(home, walk_up=True)))
    write_atomically(folder.config, tomli_w.dumps(merged([values, relative])).encode())
    return layered([config.model_dump(), config.players(lambda x: str(kept(x)))], "settings")


def content_name(data: bytes) -> str:
    return model_hash(data).hex()[:16]


def _keep(player: str, home: Path) -> Path:
    """Its copy in `home`. A league's member names the league's own players where they lie."""
    path, league = Path(player).resolve(), home.parent.parent
    if path.parent == home / "players" or (
        path.parent == league / "players" and (league / LEAGUE_FILE).exists()
    ):
        return path
    found = sources(player)
    models = [source.read() for source in found]
    names = list(map(content_name, models))
    place = home if len(found) == 1 else home / "players" / content_name(repr(found).encode())
    for name, model in zip(names, models, strict=True):
        write_atomically(player_file(place, name), model)
    if len(found) == 1:
        return player_file(place, names[0])
    chances = dict.fromkeys(names, 0.0)
    for name, source in zip(names, found, strict=True):
        chances[name] += source.chance
    save_mixture(place, chances)
    return place

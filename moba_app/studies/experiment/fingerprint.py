"""Everything that a result depends on, as a hash. Where files lie is no part of it."""

import ast
import hashlib
import importlib.util
import json
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from moba_app.arena.entrants import find_entrant
from moba_core.config import CODE_KEYS, PLAYER_KEYS, Config, merged
from moba_core.errors import UserError
from moba_core.players import sources
from moba_core.settings import GameConfig

ROOT = Path(__file__).parents[3]
SOURCES = (  # all that trains and plays, and nothing that only analyses or draws
    *(f"{name}/**/*.py" for name in ("ai_server", "dispatch", "memory_pool", "rl_learner")),
    *("game_env/**/*.py", "game_env/**/*.toml", "moba_core/**/*.py", "moba_app/arena/*.py"),
    *("moba_app/launch/lockstep.py", "moba_app/studies/experiment/trials.py"),
)
LIBRARIES = ("numba", "numpy", "onnxruntime", "torch")
_INSTALLED = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


def key_of(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:20]


class Fingerprints:
    """It reads each file once, and can tell later whether any has changed."""

    def __init__(self, data_files: Iterable[str] = ()) -> None:
        self._digests: dict[Path, str] = {}
        self._code: dict[str, list[str]] = {}
        self.versions = {name: version(name) for name in LIBRARIES}
        code = [path for pattern in SOURCES for path in sorted(ROOT.glob(pattern))]
        self.base = key_of(self.versions, [*map(self.file, code), *map(self.file, data_files)])

    def file(self, name: str | Path) -> str:
        if (path := Path(name)) not in self._digests:
            self._digests[path] = _digest(path)
        return self._digests[path]

    def game(self, game: GameConfig) -> dict[str, Any]:
        return game.with_files(self.file).model_dump()

    def config(self, config: Config) -> dict[str, Any]:
        facts = merged([config.model_dump(), {"game": self.game(config.game)}])
        for section, key in PLAYER_KEYS:
            names = facts[section][key]
            facts[section][key] = [*map(self.player, [names] if isinstance(names, str) else names)]
        for section, key in CODE_KEYS:
            if name := facts[section][key]:
                facts[section][key] = self._callable(name)
        return facts

    def player(self, name: str) -> str:
        if not (name and find_entrant(name).model):
            return name
        return key_of([(self.file(path), *rest) for path, *rest in sources(name)])

    def check_unchanged(self) -> None:
        for path, digest in self._digests.items():
            if _digest(path) != digest:
                raise UserError(f"{path} changed while the study ran; start it again")

    def _callable(self, import_path: str) -> list[str]:
        if import_path not in self._code:
            module, _, name = import_path.rpartition(":")
            files = [Path(module)] if module.endswith(".py") else _files_of(module)
            for path in files:  # which grows by what each imports
                self.file(path)
                for other in (other for name in _imports(path) for other in _files_of(name)):
                    if other not in files and not any(map(other.is_relative_to, _INSTALLED)):
                        files.append(other)
            self._code[import_path] = [name, *map(self.file, files)]
        return self._code[import_path]


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None


def _imports(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def _files_of(module: str) -> list[Path]:
    """The Python files of the top-level module or package, unless `SOURCES` covers it."""
    top = module.partition(".")[0]
    is_ours = any(pattern.startswith(f"{top}/") for pattern in SOURCES)
    if is_ours or not (spec := importlib.util.find_spec(top)):
        return []
    if folders := spec.submodule_search_locations:
        return sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
    return [Path(spec.origin)] if spec.origin and spec.origin.endswith(".py") else []

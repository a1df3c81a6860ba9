"""From players' names to who sits down, with which heroes, on which map."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ai_server.agent import ModelPlayer
from ai_server.inference import Brain
from ai_server.mixture import load_player
from game_env.moba.bots.bot import SCRIPTED, Seat, scripted_seat
from game_env.moba.schema import Hero, Map
from game_env.moba.setup import Names, Setup, load_heroes, load_map
from game_env.moba.spec import SPEC
from moba_core.errors import UserError
from moba_core.players import TRAINED, word_of
from moba_core.settings import GameConfig
from moba_core.toml_file import validate


@dataclass(frozen=True)
class Entrant:
    name: str
    seat: Seat
    setup: Setup | None = None
    """What a model was trained with."""
    delay: int = GameConfig().reaction_delay
    model: Brain | None = None
    actions_per_minute: int = 0

    def capped(self, actions_per_minute: int | None) -> Entrant:
        """With this cap in place of its own, unless it is None."""
        if actions_per_minute is None:
            return self
        validate(GameConfig, {"actions_per_minute": actions_per_minute}, "options")
        return replace(self, actions_per_minute=actions_per_minute)


def find_entrant(name: str | Path) -> Entrant:
    """`random`, `bot:LEVEL`, `trained:STRENGTH`, an `.onnx` file, or a run's or league's folder."""
    word = word_of(name)
    if seat := scripted_seat(word):
        return Entrant(word, seat)
    if word in TRAINED:
        name = word
    elif not (str(name) and Path(name).expanduser().exists()):
        raise UserError(
            f"no player {str(name)!r}: give {', '.join([*SCRIPTED, *TRAINED])}, "
            "or the path of a run folder or an .onnx file"
        )
    model = load_player(name)
    model.require(SPEC)
    return Entrant(
        str(name),
        lambda _rules, _heroes, seeds: ModelPlayer(model, seeds, model.temperature),
        Setup.from_json(model.info.spec.setup, str(name)),
        model.info.reaction_delay,
        model,
        model.info.actions_per_minute,
    )


def choose_heroes(entrant: Entrant, field: Sequence[Entrant], names: Names | None) -> list[Hero]:
    """The named heroes, which may be ones that a model in the field carries.

    Without names, a model plays what it was trained as, and a bot what the first model was trained
    against.
    """
    setups = [other.setup for other in (entrant, *field) if other.setup]
    if names is not None:
        return load_heroes(names, known=[hero for setup in setups for hero in setup.roster])
    if not setups:
        return load_heroes(GameConfig().hero)
    # Once each, however they were weighted in training.
    return list(dict.fromkeys(entrant.setup.heroes if entrant.setup else setups[0].enemies))


def choose_map(field: Sequence[Entrant], path: str | Path | None) -> Map:
    """The map in this file, or else the one that the models were trained on."""
    trained_on = {entrant.setup.map: entrant.name for entrant in field if entrant.setup}
    if path or not trained_on:
        return load_map(path or "")
    if len(trained_on) > 1:
        a, b, *_ = trained_on.values()
        raise UserError(f"{a} and {b} were trained on different maps; choose one with --map")
    return next(iter(trained_on))

"""Fitting a run's settings to the models that it starts from, meets and learns from."""

from ai_server.inference import Model
from game_env.moba.setup import Setup
from moba_app.arena.entrants import find_entrant
from moba_core.config import Config, layered
from moba_core.errors import UserError
from moba_core.players import is_scripted
from moba_core.settings import NetworkConfig
from moba_core.spec import GameSpec

_TRANSFORMER = ("transformer_layers", "transformer_width")


def with_network_of_init(config: Config) -> Config:
    """Settings that are at their defaults take the model's. A part that it lacks may be added."""
    if not (init := config.run.init):
        return config
    theirs, default = _model(init, "run.init").info.network, NetworkConfig().model_dump()
    addable = () if theirs.get("transformer_layers") else _TRANSFORMER
    for key, ours in config.network.model_dump(mode="json", exclude_defaults=True).items():
        is_free = key in ("factory", "sequence_steps", "central_critic", "autoregressive", *addable)
        if not is_free and ours != (wanted := theirs.get(key, default[key])):
            raise UserError(f"network.{key} is {ours!r}, but {init} has {wanted!r}")
    given = config.network.model_dump(exclude_defaults=True)
    return layered([config.model_dump(), {"network": theirs | given}], init)


def check_players(config: Config, spec: GameSpec) -> None:
    for name in (config.run.eval_against, *config.actor.opponents):
        find_entrant(name)
    untaught = {hero.name for hero in Setup.from_json(spec.setup, "the game").roster}
    for name in config.learner.teachers:
        roster = Setup.from_json(_model(name, "learner.teachers").info.spec.setup, name).roster
        if untaught.isdisjoint(known := [hero.name for hero in roster]):
            raise UserError(
                f"learner.teachers: {name} would teach nobody. It knows {', '.join(known)}, and "
                "each hero in game.hero has the first teacher that knows it"
            )
        untaught.difference_update(known)


def _model(name: str, key: str) -> Model:
    find_entrant(name)
    if is_scripted(name):
        raise UserError(f"{key}: {name} is scripted, and has no weights; give a model")
    return Model.load(name)

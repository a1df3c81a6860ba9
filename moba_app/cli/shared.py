"""Giving several commands the same options."""

from collections.abc import Callable
from inspect import Signature, signature
from typing import Any

type Command = Callable[..., None]


def taking(options: type) -> Callable[[Command], Command]:
    """A command's first argument becomes this dataclass, whose fields follow its own parameters."""

    def decorate(function: Command) -> Command:
        _, *own = signature(function).parameters.values()
        shared = signature(options).parameters

        def command(**given: Any) -> None:
            function(options(**{name: given.pop(name) for name in shared}), **given)

        parameters = [*own, *shared.values()]
        vars(command)["__signature__"] = Signature(parameters)
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        command.__name__, command.__doc__ = function.__name__, function.__doc__
        return command

    return decorate

"""What the head and the nodes tell each other.

Each message holds the whole state and is repeated, so any may be lost, and either end may restart.
"""

from importlib.metadata import version
from typing import Literal

from pydantic import BaseModel

from game_env.moba.spec import SPEC
from moba_core.config import Config
from moba_core.errors import RunError, UserError
from moba_core.spec import GameSpec
from moba_core.transport.addresses import Host

MAX_CRASHES_IN_A_ROW = 5

type Kind = Literal["ai_server", "dispatch", "memory_pool", "rl_learner"]


def software() -> str:
    """What all hosts must agree on."""
    return f"moba {version('moba')} with game {SPEC.digest}"


class Job(BaseModel):
    config: Config
    spec: GameSpec
    learning: tuple[Host, ...]


class Failure(BaseModel):
    cause: str
    is_mistake: bool = False
    """The user's, such as a bad setting."""

    def error(self) -> Exception:
        return (UserError if self.is_mistake else RunError)(self.cause)


class RoleState(BaseModel):
    name: str
    kind: Kind
    alive: bool
    restarts: int
    figures: dict[str, float]


class NodeState(BaseModel):
    host: Host
    launch: str = ""
    restart: int | None = None
    """Of the learners that it runs or has run."""
    learners: Literal["none", "running", "done", "lost"] = "none"
    loss: str = ""
    """Why they were lost."""
    failure: Failure | None = None
    """What must stop the run."""
    leaving: bool = False
    dismissed: bool = False
    """It is leaving for good, and not just until a league's next turn."""
    roles: list[RoleState] = []


class HeadState(BaseModel):
    launch: str
    """Names this start of the head. Under another, a node starts all of its roles anew."""
    job: Job | None = None
    """Left out once the node has it."""
    restart: int | None = None
    """The learners that should run; None while they wait for a host."""
    sources: list[str] = []
    ended: bool = False
    more: bool = False
    """Another run may follow, as in a league."""
    failure: Failure | None = None

"""The paper's network, built from a game spec, and the base of a user's own."""

from rl_learner.network.paper import Network
from rl_learner.network.policy import Output, Policy

__all__ = ["Network", "Output", "Policy"]

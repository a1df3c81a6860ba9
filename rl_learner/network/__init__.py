"""The paper's network, built from a game spec."""

from rl_learner.network.policy import Network

__all__ = ["Network"]

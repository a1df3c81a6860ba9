"""Losses and their ingredients, as pure functions of arrays."""

from rl_learner.losses.advantages import generalised_advantage, upgoing_advantage, vtrace
from rl_learner.losses.ppo import ppo_objective

__all__ = ["generalised_advantage", "ppo_objective", "upgoing_advantage", "vtrace"]

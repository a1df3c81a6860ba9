"""Losses and their ingredients, as pure functions of arrays."""

from rl_learner.losses.gae import generalised_advantage
from rl_learner.losses.ppo import ppo_objective

__all__ = ["generalised_advantage", "ppo_objective"]

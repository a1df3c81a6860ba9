"""One per core: plays batched games with ONNX Runtime and records rollouts."""

from ai_server.agent import Agent, load_agent

__all__ = ["Agent", "load_agent"]

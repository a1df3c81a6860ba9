"""One per core: plays batched games with ONNX Runtime and records rollouts."""

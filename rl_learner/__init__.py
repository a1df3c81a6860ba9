"""Trains the network on a pool's samples, and publishes it as ONNX."""

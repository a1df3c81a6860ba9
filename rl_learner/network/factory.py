"""Building the network that a config names."""

import numpy as np
import torch

from moba_core.errors import UserError
from moba_core.import_path import load_callable
from moba_core.model_file import frame_inputs
from moba_core.settings import NetworkConfig
from moba_core.spec import GameSpec
from rl_learner.network.paper import Network
from rl_learner.network.policy import Policy

_KEY = "network.factory"
_STEPS, _BATCH = 2, 3


def make_network(spec: GameSpec, config: NetworkConfig) -> Policy:
    if not config.factory:
        return Network(spec, config)
    network = load_callable(config.factory, _KEY)(spec, config)
    if not isinstance(network, Policy):
        raise UserError(f"{_KEY}: must make an rl_learner.network.Policy, not {type(network)}")
    if not isinstance(network, Network):
        for key in ("transformer_layers", "autoregressive", "central_critic"):
            if getattr(config, key):
                raise UserError(f"network.{key} needs the built-in network, or a subclass of it")
    _check(network)
    return network


@torch.no_grad()
def _check(network: Policy) -> None:
    """Refuse a network that AI servers would run differently: its ratios would be wrong."""
    spec, rows = network.spec, _STEPS * _BATCH
    raw = np.random.default_rng(0).integers(0, 2, (rows, spec.frame_dtype.itemsize), np.uint8)
    frames = frame_inputs(spec, raw.view(spec.frame_dtype)[:, 0])
    inputs = {name: torch.from_numpy(x.copy()) for name, x in frames.items()}
    state = torch.zeros(_BATCH, network.state_width)
    logits, value, last_state, _ = network(inputs, state)
    shapes = [tuple(x.shape) for x in (*logits, value, last_state)]
    wanted = [*((head.size, rows) for head in spec.heads), (rows,), tuple(state.shape)]
    if shapes != wanted:
        raise UserError(f"{_KEY}: logits, value and state have shapes {shapes}, not {wanted}")

    network.eval()
    for part in (slice(step * _BATCH, (step + 1) * _BATCH) for step in range(_STEPS)):
        output = network.step({name: x[part] for name, x in inputs.items()}, state)
        state = output.state
        for stepped, unrolled in zip([*output.logits, output.value], [*logits, value], strict=True):
            if (stepped - unrolled[..., part]).abs().max() > 1e-3 * unrolled.abs().max():
                raise UserError(
                    f"{_KEY}: step() and forward() disagree, as they do with dropout or batch norm"
                )
    network.train()

"""The network as a self-contained ONNX model that samples its own actions."""

import copy
import hashlib
import logging
import warnings
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from moba_core import model_file
from moba_core.errors import UserError
from moba_core.files import write_atomically
from moba_core.model_file import METADATA_KEY, OUTPUTS, ModelInfo, frame_inputs
from rl_learner.network.paper import Network
from rl_learner.network.policy import Policy

_WEIGHT = "weight."
_OPTIONAL = ("transformer.", "autoregression.", "critic.")


class _Sampler(nn.Module):
    def __init__(self, network: Policy) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: dict[str, Tensor]) -> tuple[Tensor, ...]:
        heads = self.network.spec.heads
        output = self.network.step(inputs, inputs["state"])
        # Adding Gumbel noise and taking the best is a draw from the softmax.
        gumbel = -(-inputs["noise"].T.clamp(1e-20, 1 - 1e-7).log()).log()
        noise = gumbel.split([head.size for head in heads])
        made = self.network.choose(
            output, inputs, inputs["temperature"], lambda head, x: (x + noise[head]).argmax(0)
        )
        actions = torch.stack([choice.action for choice in made])
        chosen = torch.cat([choice.log_probs.gather(0, choice.action[None]) for choice in made])
        attention = [c.log_probs.exp() for c, h in zip(made, heads, strict=True) if h.points_at]
        weights = torch.cat(attention) if attention else gumbel[:0]
        return actions.T, chosen.T, output.state, output.value, weights.T


class _WeightsAsInputs(nn.Module):
    """The exporter folds and renames constants. As inputs, the weights keep name and shape."""

    def __init__(self, network: Policy) -> None:
        super().__init__()
        self._hidden = [_Sampler(network)]  # in a list, so that its weights are not exported

    def forward(self, inputs: dict[str, Tensor]) -> tuple[Tensor, ...]:
        weights = {
            name.replace(_WEIGHT, "network.", 1): tensor
            for name, tensor in inputs.items()
            if name.startswith(_WEIGHT)
        }
        return torch.func.functional_call(self._hidden[0], weights, (inputs,), tie_weights=False)


def copy_weights(network: Policy) -> dict[str, Tensor]:
    """Those that a model file holds."""
    weights = network.state_dict().items()
    return {name: x.to("cpu", copy=True) for name, x in weights if not name.startswith("critic.")}


def load_weights(network: Policy, model: bytes) -> None:
    """From a model file. Parts that it lacks stay as they were made."""
    stored = onnx.load_from_string(model).graph.initializer
    weights = {
        x.name.removeprefix(_WEIGHT): torch.tensor(onnx.numpy_helper.to_array(x))
        for x in stored
        if x.name.startswith(_WEIGHT)
    }
    own = network.state_dict()
    for name in weights.keys() | {name for name in own if not name.startswith(_OPTIONAL)}:
        if not (name in weights and name in own and weights[name].shape == own[name].shape):
            raise UserError(
                "run.init is a model of another network; give its network settings, "
                "and its network.factory if it had one"
            )
    network.load_state_dict(own | weights)


class Exporter:
    """Traces the graph once, which takes seconds. Each model after that takes a millisecond."""

    def __init__(self, network: Policy) -> None:
        self._model = _remembered_trace(network) if type(network) is Network else _trace(network)

    def export(self, weights: Mapping[str, Tensor], info: ModelInfo) -> bytes:
        # A copy, because a protobuf message never frees a value that is written over.
        model = copy.deepcopy(self._model)
        model.graph.initializer.extend(
            onnx.numpy_helper.from_array(x.numpy(), _WEIGHT + name) for name, x in weights.items()
        )
        onnx.helper.set_model_props(model, {METADATA_KEY: info.model_dump_json()})
        return model.SerializeToString()


def _remembered_trace(network: Network) -> onnx.ModelProto:
    """Kept beside the bytecode, under a hash of all that shapes the graph."""
    here = Path(__file__)
    sources = [here, Path(model_file.__file__), *sorted(here.parent.glob("network/*.py"))]
    shapes = {name: x.shape for name, x in copy_weights(network).items()}
    versions = [version(name) for name in ("torch", "onnx", "onnxscript", "onnx-ir")]
    facts = [[path.read_bytes() for path in sources], network.spec.with_setup("").digest, shapes]
    name = hashlib.sha256(repr([facts, network.obeys_masks, versions]).encode()).hexdigest()[:16]
    path = here.parent / "__pycache__" / f"graph-{name}.onnx"
    if path.exists():
        return onnx.load_from_string(path.read_bytes())
    model = _trace(network)
    with suppress(OSError):  # as in a read-only installation
        write_atomically(path, model.SerializeToString())
    return model


def _trace(network: Policy) -> onnx.ModelProto:
    """The graph without its weights."""
    network, spec, rows = copy.deepcopy(network).cpu(), network.spec, 13
    frames = frame_inputs(spec, np.zeros(rows, spec.frame_dtype))
    batched = {
        **{name: torch.from_numpy(x.copy()) for name, x in frames.items()},
        "state": torch.zeros(rows, network.state_width),
        "temperature": torch.ones(rows),
        "noise": torch.zeros(rows, spec.choices),
    }
    inputs = batched | {_WEIGHT + name: x for name, x in copy_weights(network).items()}
    shapes = {name: {0: torch.export.Dim.DYNAMIC} if name in batched else None for name in inputs}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            _WeightsAsInputs(network).eval(),
            kwargs={"inputs": inputs},
            input_names=list(inputs),
            output_names=OUTPUTS,
            dynamic_shapes={"inputs": shapes},
            external_data=False,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for index in reversed(range(len(graph.input))):
        if graph.input[index].name.startswith(_WEIGHT):
            del graph.input[index]
    for node in graph.node:
        del node.metadata_props[:]  # stack traces, with this machine's paths
    del graph.metadata_props[:]
    del graph.value_info[:]
    return model

"""An exported model's LSTM in int8, which ONNX Runtime multiplies faster."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from moba_core.config import Config

LEVELS = 63  # with all 127, sums of products saturate on CPUs without VNNI
_DOMAIN = "com.microsoft"  # ONNX Runtime's own operators


def plays_in_int8(config: Config) -> bool:
    """Only our own LSTM is known to survive it."""
    return config.learner.precision != "fp32" and not config.network.factory


def with_int8_lstm(exported: bytes) -> bytes:
    """Round the LSTM's two matrices, with a scale per output. Their inputs are rounded per call."""
    model = onnx.load_from_string(exported)
    stored = model.graph.initializer
    matrices = {x.name: x for x in stored if ".lstm." in x.name and len(x.dims) == 2}
    for node in model.graph.node:
        if node.op_type != "Gemm" or node.input[1] not in matrices:
            continue
        x, name, bias = node.input
        weight = numpy_helper.to_array(matrices[name]).T
        scale = np.abs(weight).max(axis=0).clip(min=1e-12) / LEVELS
        rounded = np.rint(weight / scale).astype(np.int8)
        matrices[name].CopyFrom(numpy_helper.from_array(rounded, name))
        stored.append(numpy_helper.from_array(scale, f"{name}.scale"))
        inputs = [x, name, f"{name}.scale", "", bias]
        node.CopyFrom(
            helper.make_node("DynamicQuantizeMatMul", inputs, list(node.output), domain=_DOMAIN)
        )
    model.opset_import.append(helper.make_opsetid(_DOMAIN, 1))
    return model.SerializeToString()

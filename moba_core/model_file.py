"""What a model file says about itself, and the names of its inputs and outputs.

Inputs, each with the batch first: `observation.<field>`, `mask.<head>`, `state`, `temperature` and
`noise` (uniform in [0, 1), one number per choice of each head).
"""

from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from moba_core.spec import GameSpec
from moba_core.versioned import read_versioned

FORMAT_VERSION = 1
METADATA_KEY = "moba"
OUTPUTS = ("actions", "log_probs", "next_state", "value", "attention")


class ModelInfo(BaseModel):
    format_version: int = FORMAT_VERSION
    spec: GameSpec
    reaction_delay: int
    actions_per_minute: int = 0
    network: dict[str, Any] = {}
    """Those of the network's settings that shape its weights, and are not the defaults."""
    state_width: int
    restart: int
    update: int
    samples: int

    @classmethod
    def from_metadata(cls, metadata: dict[str, str], source: str) -> Self:
        unfit = f"{source}: an ONNX file, but not a moba model"
        return read_versioned(cls, metadata.get(METADATA_KEY, ""), source, unfit)


def frame_inputs(spec: GameSpec, frames: np.ndarray) -> dict[str, Any]:
    """Views of the frames' observations and masks, under the model's input names."""
    return {
        **{f"observation.{f.name}": frames["observation"][f.name] for f in spec.fields},
        **{f"mask.{head.name}": frames["masks"][head.name] for head in spec.heads},
    }

"""What a peer is asked to do, which `compare.py` passes as one JSON argument."""

import json
import sys
from types import SimpleNamespace

import torch

terms = SimpleNamespace(**json.loads(sys.argv[1]))
torch.set_num_threads(1)
torch.backends.mkldnn.enabled = terms.onednn

# Two layers before the LSTM, the first as wide as the same parameter count allows.
_rest = terms.lstm * (8 * terms.lstm + 9) + (terms.lstm + 1) * (sum(terms.heads) + 1)
ENCODER = round((terms.parameters - _rest) / (terms.observation + 1 + terms.lstm))
GAME_STEPS = 1500


def report(marks):
    """From the CPU time at each step of the game. Whole batches are timed, after a warm-up."""
    cycle = terms.agents * terms.sequence
    timed = marks[:: terms.sequence][-(-terms.warm_up // cycle) :]
    print(cycle * (len(timed) - 1) / (timed[-1] - timed[0]))

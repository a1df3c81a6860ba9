"""Games behind one batched interface. Importing this registers `Moba1v1-v0` with Gymnasium."""

import gymnasium

from game_env.adapters.options import batched_env
from game_env.adapters.parallel import ParallelMoba as parallel_env

__all__ = ["batched_env", "parallel_env"]

gymnasium.register(
    "Moba1v1-v0",
    entry_point="game_env.adapters.versus:MobaEnv",
    vector_entry_point="game_env.adapters.versus:MobaVectorEnv",
)

"""A thread for a learner's products that need not wait for each other.

It takes up the time that an AI server leaves on its core. Unlike torch's own threads it never
spins, and it is handed few and large pieces, so it costs nothing when no core is free.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch


def second_thread() -> ThreadPoolExecutor:
    """Runs calls in order, without gradients."""
    return _thread(torch.get_num_threads())


@cache
def _thread(threads: int) -> ThreadPoolExecutor:
    def prepare() -> None:  # a new thread inherits neither
        torch.set_num_threads(threads)
        torch.set_grad_enabled(False)

    return ThreadPoolExecutor(1, initializer=prepare)

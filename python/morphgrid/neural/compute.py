"""Where networks run, and in which precision.

Each PyTorch operation runs on one thread, and cores take whole pieces of work, whose results are used in a
fixed order. So the number of cores never changes a result.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")


@cache
def device() -> torch.device:
    """Return the GPU if there is one, or else the CPU, and set PyTorch up to give repeatable results."""
    torch.set_num_threads(1)
    if not torch.cuda.is_available():
        return torch.device("cpu")
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True)
    return torch.device("cuda")


@cache
def precision() -> torch.dtype:
    """Return bfloat16 where the hardware has instructions for it, and float32 elsewhere."""
    if device().type == "cuda":
        fast = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        fast = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if fast else torch.float32


def in_order(function: Callable[[T], R], items: Iterable[T], cores: int) -> Iterator[R]:
    """Yield `function` of each item in order, working on `cores` at once and holding only a few results."""
    if device().type == "cuda" or cores == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        waiting = deque[Future[R]]()
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > 2 * cores:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

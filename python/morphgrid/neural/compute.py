"""Where networks run, and in which precision.

Each PyTorch operation runs on one thread, and cores take whole pieces of work, whose results are used in a
fixed order. So the number of cores never changes a result.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")
Cores = int | Callable[[], int]
"""A number of cores, or a function that returns how many are free at the moment."""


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


def all_cores() -> int:
    """Return how many cores this process may run on."""
    return len(os.sched_getaffinity(0))


def in_order(function: Callable[[T], R], items: Iterable[T], cores: Cores) -> Iterator[R]:
    """Yield `function` of each item in order, working on `cores` at once and holding only a few results."""
    waiting = deque[Future[R]]()
    for item in items:
        limit = 1 if device().type == "cuda" else cores if isinstance(cores, int) else cores()
        while waiting and (len(waiting) >= 2 * limit or waiting[0].done()):
            yield waiting.popleft().result()
        while len(running := [future for future in waiting if not future.done()]) >= limit:
            wait(running, return_when=FIRST_COMPLETED)
        if limit == 1 and not waiting:
            yield function(item)
        else:
            waiting.append(_threads().submit(function, item))
    while waiting:
        yield waiting.popleft().result()


@cache
def _threads() -> ThreadPoolExecutor:
    """Return the shared thread pool. It is kept, because each thread caches its compiled kernels."""
    return ThreadPoolExecutor(256, initializer=torch.set_num_threads, initargs=(1,))

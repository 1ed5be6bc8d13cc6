"""Named arrays in one file, whose bytes depend on nothing but the arrays."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ALIGNMENT = 8


def save_arrays(path: Path, facts: Any, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Write a line of JSON with `facts` and the layout, then the arrays."""
    layout = [(name, array.dtype.str, array.size) for name, array in arrays.items()]
    # Renaming leaves the old file intact for arrays that are still mapped from it.
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as file:
        file.write(json.dumps([facts, layout]).encode("utf-8") + b"\n")
        for array in arrays.values():
            file.write(bytes(-file.tell() % ALIGNMENT))
            file.write(np.ascontiguousarray(array).data)
    partial.replace(path)


def load_arrays(path: Path) -> tuple[Any, dict[str, NDArray[Any]]]:
    """The facts and the flat arrays. These are mapped read-only, so they may be larger than memory."""
    with path.open("rb") as file:
        facts, layout = json.loads(file.readline())
        position = file.tell()
    content = np.memmap(path, mode="r")
    arrays = {}
    for name, dtype, size in layout:
        position += -position % ALIGNMENT
        arrays[name] = np.frombuffer(content, dtype, size, position)
        position += arrays[name].nbytes
    return facts, arrays

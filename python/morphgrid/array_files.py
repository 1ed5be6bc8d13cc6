"""Saving named arrays in a folder or in one file.

They load memory-mapped, and the same arrays always give the same bytes.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ALIGNMENT = 8


def save_folder(folder: Path, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """Write each array into `folder` as <name>.npy, and the header as header.json."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    (folder / "header.json").write_text(json.dumps(header, ensure_ascii=False), encoding="utf-8")


def load_folder(folder: Path) -> tuple[Any, dict[str, NDArray[Any]]]:
    """Return the header and the arrays that `save_folder` wrote."""
    arrays = {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
    return json.loads((folder / "header.json").read_text(encoding="utf-8")), arrays


def save_arrays(path: Path, header: Any, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Write one file: a line of JSON with the header and the layout, and then the arrays."""
    layout = [(name, array.dtype.str, array.size) for name, array in arrays.items()]
    # Renaming leaves the old file intact for arrays that are still mapped from it.
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as file:
        file.write(json.dumps([header, layout]).encode("utf-8") + b"\n")
        for array in arrays.values():
            file.write(bytes(-file.tell() % ALIGNMENT))
            file.write(np.ascontiguousarray(array).data)
    partial.replace(path)


def load_arrays(path: Path) -> tuple[Any, dict[str, NDArray[Any]]]:
    """Return the header and the flattened arrays that `save_arrays` wrote.

    The arrays are memory-mapped and read-only, so they may be larger than memory.
    """
    with path.open("rb") as file:
        header, layout = json.loads(file.readline())
        position = file.tell()
    content = np.memmap(path, mode="r")
    arrays = {}
    for name, dtype, size in layout:
        position += -position % ALIGNMENT
        arrays[name] = np.frombuffer(content, dtype, size, position)
        position += arrays[name].nbytes
    return header, arrays

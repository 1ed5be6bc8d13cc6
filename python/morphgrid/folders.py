"""Listing the files of a user's folder, which may hold links to other folders and to its own."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path


def files_below(root: Path, should_enter: Callable[[str], bool]) -> Iterator[Path]:
    """Yield the files below `root`, entering only the folders whose names `should_enter` accepts.

    Symbolic links are followed, so a file may be yielded under several names. A link inside a linked folder
    is followed only if its target has not been visited, so that loops end.
    """
    top, seen = Path(os.path.realpath(root)), set[str]()
    for folder, folders, files in os.walk(root, followlinks=True):
        seen.add(real := os.path.realpath(folder))
        here = Path(folder)
        folders[:] = sorted(filter(should_enter, folders))
        if Path(real) != top / here.relative_to(root):
            loops = {n for n in folders if (here / n).is_symlink() and os.path.realpath(here / n) in seen}
            folders[:] = [name for name in folders if name not in loops]
        yield from (here / name for name in files)


def visible_files(root: Path) -> list[Path]:
    """Return the files below `root` in order, without hidden ones such as the ._ files of macOS."""
    return sorted(path for path in files_below(root, lambda name: name[0] != ".") if path.name[0] != ".")


def by_real_place(paths: Iterable[Path]) -> dict[Path, Path]:
    """Map each file's real path to one of its names: the first that passes through the fewest links."""

    @cache
    def links_and_real_path(folder: Path) -> tuple[int, Path]:
        return sum(part.is_symlink() for part in (folder, *folder.parents)), Path(os.path.realpath(folder))

    found: dict[Path, Path] = {}
    for path in sorted(paths, key=lambda path: links_and_real_path(path.parent)[0]):
        found.setdefault(links_and_real_path(path.parent)[1] / path.name, path)
    return found

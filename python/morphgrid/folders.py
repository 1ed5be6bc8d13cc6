"""Listing the files of a user's folder, which may hold links to other folders and to its own."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path


def files_below(root: Path, enters: Callable[[str], bool]) -> Iterator[Path]:
    """Yield each file under all the names that links give it, from the folders that `enters` accepts.

    A link behind another link is followed only to a new folder, so that loops end.
    """
    top, seen = Path(os.path.realpath(root)), set[str]()
    for folder, folders, files in os.walk(root, followlinks=True):
        seen.add(real := os.path.realpath(folder))
        here = Path(folder)
        folders[:] = sorted(filter(enters, folders))
        if Path(real) != top / here.relative_to(root):
            loops = {n for n in folders if (here / n).is_symlink() and os.path.realpath(here / n) in seen}
            folders[:] = [name for name in folders if name not in loops]
        yield from (here / name for name in files)


def visible_files(root: Path) -> list[Path]:
    """Return the files below `root` in order, without hidden ones such as the ._ files of macOS."""
    return sorted(path for path in files_below(root, lambda name: name[0] != ".") if path.name[0] != ".")


def by_real_place(paths: Iterable[Path]) -> dict[Path, Path]:
    """Map each file's real place to one of its names: the first of those that pass the fewest links."""

    @cache
    def located(folder: Path) -> tuple[int, Path]:
        return sum(part.is_symlink() for part in (folder, *folder.parents)), Path(os.path.realpath(folder))

    found: dict[Path, Path] = {}
    for path in sorted(paths, key=lambda path: located(path.parent)[0]):
        found.setdefault(located(path.parent)[1] / path.name, path)
    return found

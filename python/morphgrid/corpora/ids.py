"""Matching the utterance ids of one file to those of another, which may write them differently."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from unicodedata import normalize

from morphgrid.corpora.speech_formats.places import AUDIO
from morphgrid.errors import UserError
from morphgrid.grouping import grouped

# A run may put the speaker, the corpus or both before an id: anna-voxforge_digits_0.
_PREFIXES = tuple(map(re.compile, (r"[^-]+-", r"[^_]+_", r"[^-]+-[^_]+_")))
_UNUSUAL = re.compile(r"[^\w./-]")


class Names:
    """An index of utterance ids, in which an id can be looked up by another spelling of it.

    Two ids match if one is the end of the other's path, ignoring case and any audio extension.
    A run writes `digits/0` as `digits_0`, so those match too. The longest match wins.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = dict.fromkeys(names)

    def fitting(self, written: str) -> list[str]:
        """Return the names that an id may stand for."""
        if written in self._exact:
            return [written]
        if (path := _path(written)) in self._paths:
            return self._paths[path]
        (whole, *ends), (by_whole, by_end) = _ends(path), self._parts
        places = [(by_whole, whole), (by_end, whole), *((by_whole, end) for end in ends)]
        return next((index[key] for index, key in places if key in index), [])

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        return grouped(self._exact, _path)

    @cached_property
    def _parts(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """The names indexed by their whole paths, and by their paths' ends. Most files need neither index."""
        by_whole, by_end = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for name in self._exact:
            whole, *ends = _ends(_path(name))
            by_whole[whole].append(name)
            for end in ends:
                by_end[end].append(name)
        return by_whole, by_end


def matched(
    origin: object, ids: Iterable[str], names: Collection[str], others: Collection[str] = ()
) -> tuple[dict[str, str], list[str]]:
    """Return a map from `names` to the `ids` that stand for them, and the ids that match nothing.

    An id that matches one of `others` is in neither result. An ambiguous match raises UserError.
    """
    index, wanted = Names([*names, *others]), set(names)
    found: dict[str, str] = {}
    unmatched = []
    for written in ids:
        if not (candidates := index.fitting(written)):
            unmatched.append(written)
        fitting = [name for name in candidates if name in wanted]
        if len(fitting) > 1:
            raise UserError(
                f"{origin}: '{written}' could be '{fitting[0]}' or '{fitting[1]}'. Write it in full."
            )
        if fitting and found.setdefault(fitting[0], written) != written:
            raise UserError(f"{origin}: both '{found[fitting[0]]}' and '{written}' stand for '{fitting[0]}'.")
    return found, unmatched


def _path(name: str) -> str:
    return AUDIO.sub("", normalize("NFC", name).casefold()).replace("\\", "/").removeprefix("./")


def _ends(path: str) -> list[str]:
    """Return the path as a run would write it, followed by its ends, longest first."""
    parts = _UNUSUAL.sub("_", path).split("/")
    ends = {"_".join(parts[start:]) for start in range(len(parts))}
    if len(parts) == 1:
        ends |= {parts[0][match.end() :] for prefix in _PREFIXES if (match := prefix.match(parts[0]))}
    return sorted(ends, key=len, reverse=True)

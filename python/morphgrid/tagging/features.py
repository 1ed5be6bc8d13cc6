"""The CRF's features at each tier: a segment, its candidate labels, and those of its neighbours.

An attribute is a 64-bit hash, so that attributes are combined for a whole text at once.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import blake2b
from operator import itemgetter
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from morphgrid.arrays import Bools, Ints
from morphgrid.languages.base import Tag

TIERS = 3
Hashes = NDArray[np.uint64]
_T = TypeVar("_T", bound=Hashable)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# Gender, number and case.
_Values = tuple[str, ...]


@cache
def labels(tag: Tag) -> tuple[str, str, str]:
    """Return a tag's label at each tier."""
    return tag.pos, f"{tag.number}:{tag.case}", tag.gender


@dataclass(frozen=True, eq=False)
class Options:
    """The dictionary's analyses that fit the earlier tiers' labels."""

    decided: tuple[str, ...]
    labels: tuple[str, ...]
    name: str
    values: frozenset[_Values]
    partners: tuple[tuple[str, frozenset[_Values]], ...]
    has_case: bool
    has_gender: bool


@lru_cache(200_000)
def options(analyses: tuple[Tag, ...], decided: tuple[str, ...]) -> Options:
    """Return the `Options` that a segment's analyses leave, once the labels `decided` are chosen."""
    tier = len(decided)
    return _options(tuple([tag for tag in analyses if labels(tag)[:tier] == decided]), decided)


@lru_cache(200_000)
def _options(tags: tuple[Tag, ...], decided: tuple[str, ...]) -> Options:
    tier = len(decided)
    own = tuple(dict.fromkeys(labels(tag)[tier] for tag in tags))
    name = f"{'/'.join(decided)}={','.join(sorted(own))}"
    values = frozenset(tag[1:] for tag in tags)
    partners = tuple(
        (label, frozenset[_Values]().union(*(_partners(tag) for tag in tags if labels(tag)[tier] == label)))
        for label in sorted(own)
    )
    has_case, has_gender = any(tag.case for tag in tags), any(tag.gender for tag in tags)
    return Options(decided, own, name, values, partners, has_case, has_gender)


EDGE = Options(("edge",), (), "edge", frozenset(), (), False, False)


class Column(Generic[_T]):
    """A value for each token, as the distinct values and each token's number among them."""

    def __init__(self, values: Sequence[_T], ids: Ints) -> None:
        self.values, self.ids = values, ids

    @classmethod
    def of(cls, items: Sequence[_T]) -> "Column[_T]":
        numbers = {item: i for i, item in enumerate(dict.fromkeys(items))}
        return cls(list(numbers), np.fromiter(map(numbers.__getitem__, items), np.intp, len(items)))

    def hashes(self, describe: Callable[[_T], str]) -> Hashes:
        """Return for each token the hash of what `describe` gives for its value."""
        return np.array([_hash(describe(value)) for value in self.values], np.uint64)[self.ids]

    def where(self, test: Callable[[_T], bool]) -> Bools:
        return np.array(list(map(test, self.values)))[self.ids]


def attributes(tier: int, words: Column[str], candidates: Column[Options]) -> Hashes:
    """Return a row of attributes per template. Each sentence in the columns has two EDGEs on each side."""
    here = np.arange(len(words.ids))
    near = {offset: np.roll(here, -offset) for offset in (-2, -1, 1, 2)}
    word, name = words.hashes(str), candidates.hashes(lambda o: o.name)
    pos, decided = (
        candidates.hashes(lambda o: "".join(o.decided[:1])),
        candidates.hashes(lambda o: "/".join(o.decided)),
    )
    first = candidates.hashes(lambda o: "".join(o.labels[:1]))
    ending = {n: words.hashes(itemgetter(slice(-n, None))) for n in range(1, 3 if tier else 5)}
    templates = [(word, decided), (name,), (first, pos), (ending[2], pos if tier else name)]
    templates += [(column[near[step]],) for column in (word, name) for step in (-1, 1)]
    templates += [(word[near[step]], name) for step in (-1, 1)]
    templates += [(name[near[step]],) for step in (-2, 2)]
    partners = [near[-1], near[1]]
    if tier == 0:
        templates += [(column,) for column in (*ending.values(), words.hashes(_shape))]
        templates += [(first[near[step]],) for step in (-1, 1)]
        templates += [(own, name[near[step]]) for own in (word, name) for step in (-1, 1)]
    else:
        templates += [(decided,), (ending[1], name), (pos[near[-1]], pos, pos[near[1]])]
        templates += [(word[near[-2]], pos[near[-1]])]
        for step in (-1, 1):
            # The nearest word without a case (a verb, a conjunction), and the nearest that has a gender.
            head = _nearest(candidates.where(lambda o: not o.has_case), step)
            templates += [
                (word[head], pos if tier == 1 else name),
                (name[head], name),
                (name, pos[near[step]]),
            ]
            partners.append(_nearest(candidates.where(lambda o: o.has_gender or o is EDGE), step))
    for other in partners:
        pairs, ids = np.unique(
            candidates.ids * len(candidates.values) + candidates.ids[other], return_inverse=True
        )
        agreeing = Column([divmod(pair, len(candidates.values)) for pair in pairs.tolist()], ids).hashes(
            lambda pair: _agreeing(candidates.values[pair[0]], candidates.values[pair[1]])
        )
        templates += [(agreeing,), (agreeing, pos, pos[other]) if tier else (agreeing, name)]
    rows = np.repeat(np.arange(1, len(templates) + 1, dtype=np.uint64)[:, None], len(here), axis=1)
    for row, template in zip(rows, templates, strict=True):
        for column in template:
            row[:] = ((row ^ (row >> np.uint64(29))) * _MIXER) ^ column
    return rows


def _nearest(wanted: Bools, step: int) -> Ints:
    """Return for each token the index of the nearest wanted one before it (`step` -1) or after it (1)."""
    places = np.flatnonzero(wanted)
    following = np.searchsorted(places, np.arange(len(wanted)) + max(step, 0))
    return places.take(following + min(step, 0), mode="clip")


def _shape(word: str) -> str:
    return f"{word.isalpha()} {word.isdigit()} {min(len(word), 5)}"


@lru_cache(500_000)
def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


def _agreeing(own: Options, other: Options) -> str:
    """Return the labels under which a segment would agree with another."""
    return " ".join(label for label, partners in own.partners if not partners.isdisjoint(other.values))


@cache
def _partners(tag: Tag) -> frozenset[_Values]:
    """Return the gender, number and case of whatever agrees with a tag.

    That is a word with the same values, a preposition that governs the case, or a verb and its subject.
    """
    gender, number, case = tag[1:]
    partners = {(gender, number, case), ("", "", case)}
    if case.lower() in ("nom", ""):
        partners |= {(gender, number, other) for other in ("", "nom", "Nom")} | {("", number, "")}
    return frozenset(partners) - {("", "", "")}

"""What the CRF sees at each tier: a segment, what is still open to it, and its neighbours."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from morphgrid.languages.base import Tag

TIERS = 3
# Gender, number and case.
_Values = tuple[str, ...]


@cache
def labels(tag: Tag) -> tuple[str, str, str]:
    """A tag's label at each tier."""
    return tag.pos, f"{tag.number}:{tag.case}", tag.gender


@dataclass(frozen=True, eq=False)
class Options:
    """The dictionary's analyses that fit the earlier tiers' labels. Equal options are one object."""

    decided: tuple[str, ...]
    tags: tuple[Tag, ...]
    labels: tuple[str, ...]
    name: str
    values: frozenset[_Values]
    has_case: bool
    has_gender: bool


@lru_cache(200_000)
def options(analyses: tuple[Tag, ...], decided: tuple[str, ...]) -> Options:
    tier = len(decided)
    tags = tuple(tag for tag in analyses if labels(tag)[:tier] == decided)
    own = tuple(dict.fromkeys(labels(tag)[tier] for tag in tags))
    name = f"{'/'.join(decided)}={','.join(sorted(own))}"
    values = frozenset(tag[1:] for tag in tags)
    return Options(decided, tags, own, name, values, any(t.case for t in tags), any(t.gender for t in tags))


EDGE = Options(("edge",), (), (), "edge", frozenset(), False, False)

# A function from a key to attributes, and each token's key. Keys repeat, so each is scored once.
View = tuple[Callable[..., list[str]], Sequence[tuple[Any, ...]]]


def views(tier: int, words: list[str], open_: list[Options]) -> Iterator[View]:
    """The lists hold many sentences, each between two EDGEs on either side."""

    def at(items: list[Any], offset: int) -> list[Any]:
        return items[offset:] + items[:offset]

    def named(name: str, *columns: list[Any]) -> View:
        return lambda *values: [" ".join((name, *values))], list(zip(*columns, strict=True))

    names = [option.name for option in open_]
    yield (_spelling if tier == 0 else _ending), list(zip(words, open_, strict=True))
    yield _own, list(zip(open_, strict=True))
    for offset in (-1, 1):
        yield named(f"w{offset}", at(words, offset))
        yield named(f"wo{offset}", at(words, offset), names)
        yield _neighbour, list(zip([offset] * len(words), open_, at(open_, offset), strict=True))
    for offset in (-2, 2):
        yield named(f"o{offset}", at(names, offset))
    if tier == 0:
        yield named("ow-1", words, at(names, -1))
        yield named("ow1", words, at(names, 1))
        return
    classes = [option.decided[0] for option in open_]
    yield named("c", at(classes, -1), classes, at(classes, 1))
    yield named("w-2", at(words, -2), at(classes, -1))
    for step in (-1, 1):
        # The nearest word without a case (a verb, a conjunction) and the nearest that could agree.
        heads = _nearest([not option.has_case for option in open_], open_, step)
        yield named(f"h{step}", [words[i] for i in heads], names if tier == 2 else classes)
        yield named(f"hc{step}", [names[i] for i in heads], names)
        partners = _nearest([option.has_gender for option in open_], open_, step)
        yield _neighbour, [(3 * step, own, open_[i]) for own, i in zip(open_, partners, strict=True)]


def _nearest(wanted: list[bool], open_: list[Options], step: int) -> list[int]:
    """For each token, the nearest wanted one in that direction, or else its sentence's edge."""
    found, last = [0] * len(wanted), 0
    for i in range(len(wanted))[::-step]:
        found[i] = last
        if wanted[i] or open_[i] is EDGE:
            last = i
    return found


def _spelling(word: str, own: Options) -> list[str]:
    endings = [f"s {word[-n:]}" for n in (1, 2, 3, 4) if n < len(word)]
    shape = f"shape {word.isalpha()} {word.isdigit()} {min(len(word), 5)} {bool(own.tags)}"
    return [f"w {word}", f"p {word[:3]}", f"so {word[-2:]} {own.name}", shape, *endings]


def _ending(word: str, own: Options) -> list[str]:
    return [f"w {word} {own.decided[-1]}", f"s1 {word[-1:]} {own.name}", f"s2 {word[-2:]} {own.decided[0]}"]


def _own(own: Options) -> list[str]:
    first = [f"first {label}" for label in own.labels[:1]]
    return [f"o {own.name}", f"d {' '.join(own.decided)}", *first, *(f"may {label}" for label in own.labels)]


def _neighbour(offset: int, own: Options, other: Options) -> list[str]:
    """What is open to the other, and which labels would make the two agree."""
    tier, pair = len(own.decided), " ".join(own.decided[:1] + other.decided[:1])
    agreeing = sorted({labels(tag)[tier] for tag in own.tags if not _partners(tag).isdisjoint(other.values)})
    return [
        f"o{offset} {other.name}",
        f"oo{offset} {own.name} {other.name if tier == 0 else pair}",
        f"agree{offset} {pair} {bool(agreeing)}",
        *(f"agree{offset} {label}" for label in agreeing),
        *(f"agree{offset} {label} {pair}" for label in agreeing),
        *(f"may{offset} {label}" for label in other.labels if tier == 0),
    ]


@cache
def _partners(tag: Tag) -> frozenset[_Values]:
    """The values of what agrees with a tag: its like, a preposition, or a verb and its subject."""
    gender, number, case = tag[1:]
    partners = {(gender, number, case), ("", "", case)}
    if case.lower() in ("nom", ""):
        partners |= {(gender, number, other) for other in ("", "nom", "Nom")} | {("", number, "")}
    return frozenset(partners) - {("", "", "")}

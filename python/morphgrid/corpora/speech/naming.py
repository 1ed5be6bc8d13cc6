"""Making ids that are unique, safe in Kaldi's tables and as file names, and sorted by speaker."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar
from unicodedata import normalize

_SAFE = re.compile(r"\w[\w.-]*")
_MOST_BYTES = 140
_MOST_SPEAKER_BYTES = 40
K = TypeVar("K", bound=Hashable)


class Given(NamedTuple):
    """An utterance's names as its corpus gives them."""

    corpus: str
    subset: str
    id: str
    speaker: str | None


def rename(given: Sequence[Given]) -> list[tuple[str, str]]:
    """Return each utterance's Kaldi id and speaker. One without a speaker is its own speaker."""
    owners = defaultdict[str, set[str]](set)
    for utterance in given:
        for name in filter(None, (utterance.id, utterance.speaker)):
            owners[name].add(utterance.corpus)
    # Two corpora's speakers 001 are different people.
    clashing = {corpus for corpora in owners.values() if len(corpora) > 1 for corpus in corpora}

    def full(corpus: str, name: str) -> str:
        return f"{corpus}_{name}" if corpus in clashing else name

    ids = _distinct({n: full(u.corpus, u.id) for n, u in enumerate(given)}, _MOST_BYTES)
    people = [(u.corpus, u.speaker or n) for n, u in enumerate(given)]
    names = {people[n]: full(u.corpus, u.speaker) if u.speaker else ids[n] for n, u in enumerate(given)}
    speakers = _distinct(names, _MOST_BYTES)
    pairs = [(ids[n], speakers[person]) for n, person in enumerate(people)]
    if all(
        _in_order(p for p, u in zip(pairs, given, strict=True) if u.subset == s)
        for s in {u.subset for u in given}
    ):
        return pairs
    # A hyphen sorts before all other characters of a name, so <speaker>-<id> sorts by speaker, provided that
    # no speaker's name contains a hyphen.
    speakers = _distinct({key: name.replace("-", "_") for key, name in names.items()}, _MOST_SPEAKER_BYTES)
    return [(f"{speakers[person]}-{ids[n]}", speakers[person]) for n, person in enumerate(people)]


def _in_order(pairs: Iterable[tuple[str, str]]) -> bool:
    speakers = [speaker for _, speaker in sorted(pairs)]
    return speakers == sorted(speakers)


def _distinct(names: Mapping[K, str], most_bytes: int) -> dict[K, str]:
    """Make the names safe and unique, by replacing characters and adding numbers.

    Names that are already safe choose first, so they change only if two are equal.
    """

    def is_safe(name: str) -> bool:
        return bool(_SAFE.fullmatch(name)) and len(name.encode()) <= most_bytes

    chosen, taken, numbers = dict[K, str](), set[str](), defaultdict[str, int](lambda: 1)
    for key in sorted(names, key=lambda key: not is_safe(names[key])):
        name = base = names[key]
        if not is_safe(name):
            cleaned = re.sub(r"^[.-]|[^\w.-]", "_", normalize("NFC", name)) or "_"
            name = base = cleaned.encode()[:most_bytes].decode("utf-8", "ignore")
        while name in taken:
            numbers[base] += 1
            name = f"{base}_{numbers[base]}"
        taken.add(chosen.setdefault(key, name))
    return chosen

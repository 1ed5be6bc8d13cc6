"""A split for a corpus that has none, in which no speaker and no sentence is in two sets."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

HELD_OUT_SHARE = 0.1
MOST_HELD_OUT = 3000
_TRAINING_WEIGHT = 4
"""Of sentences that everyone reads, training gets so many for each one that a held-out set gets."""


class Spoken(NamedTuple):
    speaker: str | None
    sentence: str


def by_speaker(utterances: Sequence[Spoken], held_out: Sequence[str]) -> bool:
    """Whether there are speakers enough for every set to have its own."""
    return len({_person(speaker) for speaker, _ in utterances if speaker}) > len(held_out)


def _person(speaker: str | None) -> str | None:
    """Anna, anna and "Anna." may be one person, so they stay together."""
    return speaker and (normalize("NFKC", speaker).casefold().strip(" .") or speaker)


def draw(
    utterances: Sequence[Spoken], held_out: Sequence[str], owners: Mapping[str, str], seed: int
) -> list[str | None]:
    """Each utterance's set; None if its speaker and its sentence went to different ones.

    `owners` gives the set of each sentence that is already in one.
    """

    def lot(name: str) -> bytes:
        return hashlib.sha256(f"{seed} {name}".encode("utf-8", "replace")).digest()

    utterances = [Spoken(_person(speaker), sentence) for speaker, sentence in utterances]
    apart = by_speaker(utterances, held_out)
    groups = [f"speaker {u.speaker}" if apart and u.speaker else f"sentence {u.sentence}" for u in utterances]
    sizes, wanted = Counter(groups), min(MOST_HELD_OUT, max(1, HELD_OUT_SHARE * len(utterances)))
    # A speaker with far more than a set's share is held out only for want of a smaller one.
    waiting = sorted(sizes, key=lambda group: (max(sizes[group], 2 * wanted), lot(group)), reverse=True)
    places = {}
    for later, subset in reversed(list(enumerate(held_out))):
        taken = 0
        while len(waiting) > later + 1 and (not taken or taken + sizes[waiting[-1]] / 2 <= wanted):
            taken += sizes[waiting[-1]]
            places[waiting.pop()] = subset
    sets = [places.get(group, "train") for group in groups]

    readers = defaultdict[str, Counter[str]](Counter)
    for utterance, subset in zip(utterances, sets, strict=True):
        readers[utterance.sentence][subset] += 1
    # A sentence that several sets have goes to the one that has so far kept the least of its share.
    due = {subset: n * (_TRAINING_WEIGHT if subset == "train" else 1) for subset, n in Counter(sets).items()}
    kept, chosen = Counter[str](), {}
    for sentence in sorted(readers, key=lambda s: (s not in owners and len(readers[s]) > 1, lot(s))):
        neediest = min(sorted(readers[sentence]), key=lambda subset: kept[subset] / due[subset])
        chosen[sentence] = owners.get(sentence, neediest)
        kept[chosen[sentence]] += readers[sentence][chosen[sentence]]
    return [
        subset if chosen[u.sentence] == subset else None for u, subset in zip(utterances, sets, strict=True)
    ]

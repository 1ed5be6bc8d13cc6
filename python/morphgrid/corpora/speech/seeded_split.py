"""Drawing a split for a corpus that has none. Each speaker, recording and sentence stays in one set."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

from morphgrid.corpora.records import Recording

HELD_OUT_SHARE = 0.1
MOST_HELD_OUT = 3000
_TRAINING_WEIGHT = 4
"""When sentences that several sets read are shared out, a training utterance has this weight."""


class Spoken(NamedTuple):
    """What `draw` needs to know of an utterance."""

    speaker: str | None
    sentence: str
    recording: Recording | None = None
    """The long recording of which it is a segment, if any."""
    is_unread: bool = False
    """Whether it stands for a whole recording that was left out, and so can fill no held-out set."""


def by_speaker(utterances: Sequence[Spoken], held_out: Sequence[str]) -> bool:
    """Return whether there are enough speakers for every set to have its own."""
    return len({person(u.speaker) for u in utterances if u.speaker and not u.is_unread}) > len(held_out)


def person(speaker: str | None) -> str | None:
    """Return a speaker's name in a form that joins spellings of one person: Anna, anna and "Anna."."""
    return speaker and (normalize("NFKC", speaker).casefold().strip(" .") or speaker)


def lot(seed: int, name: str) -> bytes:
    """Return a seeded random sort key for a name. It depends on neither the other names nor their order."""
    return hashlib.sha256(f"{seed} {name}".encode("utf-8", "replace")).digest()


def _groups(utterances: Sequence[Spoken], held_out: Sequence[str], wanted: float) -> list[str]:
    """Return, for each utterance, the name of the group with which it is drawn.

    A group is a speaker or, failing that, a sentence. Groups that share a recording are joined, unless too
    little is then left for the held-out sets, as when one interviewer is heard in every recording.
    """
    apart = by_speaker(utterances, held_out)
    unjoined = [
        f"speaker {u.speaker}" if apart and u.speaker else f"sentence {u.sentence}" for u in utterances
    ]
    segments, leaders = Counter(u.recording for u in utterances), dict[str, str]()

    def leader(name: str) -> str:
        while name in leaders:
            leaders[name] = leaders.get(leaders[name], leaders[name])
            name = leaders[name]
        return name

    # A recording is named by its first sentence, since its path changes when the corpus is moved.
    firsts = dict[Recording, str]()
    for u in sorted(utterances, key=lambda u: u.sentence):
        if u.recording and segments[u.recording] > 1 and u.recording not in firsts:
            firsts[u.recording] = f"the recording {u.recording.path.name} {u.sentence}"
    # Without a speaker, a segment is grouped only by recording, or a "да" in each would join them all.
    names = []
    for u, name in zip(utterances, unjoined, strict=True):
        recording = firsts.get(u.recording) if u.recording else None
        names.append(name if apart and u.speaker else recording or name)
        first, second = sorted([leader(names[-1]), leader(recording or names[-1])])
        if first != second:
            leaders[second] = first
    joined = list(map(leader, names))
    sizes = Counter(name for name, u in zip(joined, utterances, strict=True) if not u.is_unread)
    smaller = sorted(sizes.values())[:-1]
    is_enough = len(smaller) >= len(held_out) and 2 * sum(smaller) >= len(held_out) * wanted
    return joined if is_enough else unjoined


def draw(
    utterances: Sequence[Spoken], held_out: Sequence[str], owners: Mapping[str, str], seed: int
) -> list[str | None]:
    """Draw each utterance's set. It is None if its speaker and its sentence went to different sets.

    `owners` gives the set of each sentence that is already in one.
    """
    utterances = [u._replace(speaker=person(u.speaker)) for u in utterances]
    wanted = min(MOST_HELD_OUT, max(1, HELD_OUT_SHARE * len(utterances)))
    groups = _groups(utterances, held_out, wanted)
    sizes = Counter(group for group, u in zip(groups, utterances, strict=True) if not u.is_unread)
    # A speaker with far more than a set's share is held out only if there is no smaller one.
    waiting = sorted(sizes, key=lambda group: (max(sizes[group], 2 * wanted), lot(seed, group)), reverse=True)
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
    for sentence in sorted(readers, key=lambda s: (s not in owners and len(readers[s]) > 1, lot(seed, s))):
        neediest = min(sorted(readers[sentence]), key=lambda subset: kept[subset] / due[subset])
        chosen[sentence] = owners.get(sentence, neediest)
        kept[chosen[sentence]] += readers[sentence][chosen[sentence]]
    return [
        subset if chosen[u.sentence] == subset else None for u, subset in zip(utterances, sets, strict=True)
    ]

"""Drawing cross-validation folds, which test every utterance once.

The sets of a fold share no sentence. Where possible, they share no speaker or recording either.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from morphgrid.corpora.speech.seeded_split import Spoken, draw, lot, person
from morphgrid.corpora.speech.subsets import MOST_FOLDS
from morphgrid.errors import UserError

_APART = (("speaker", "recording"), ("speaker",), ("recording",), ())
"""The choices of what to keep apart between a fold's test set and its other sets, best first."""
_LEAST_KEPT = 2 / 3
"""A fold's training and dev sets must keep this share of what they would have with equal folds."""
_LEAST_TRAINING = 0.7
"""Training must get this share of the utterances that a fold has for training and dev."""


class Partition(NamedTuple):
    tested_in: list[int]
    """The fold, counted from 0, that tests each utterance."""
    apart: tuple[str, ...]
    """What the test sets keep apart, besides sentences: an entry of `_APART`."""


def partition(utterances: Sequence[Spoken], count: int, seed: int) -> Partition:
    """Divide the utterances into `count` test sets.

    Speakers and recordings are kept apart as far as that leaves enough data to train on.
    """
    utterances = [u._replace(speaker=person(u.speaker)) for u in utterances]
    enough = _LEAST_KEPT * len(utterances) * (count - 1) / count
    for apart in _APART:
        # Try both with and without grouping by sentence. Grouping loses none of a sentence's readings, but
        # one
        # "да" that everybody says would join all the speakers into one group.
        tries = [
            _deal(utterances, _groups(utterances, fields), count, seed)
            for fields in ((*apart, "sentence"), apart)
        ]
        kept = [_least_kept(utterances, tested_in, count) for tested_in in tries]
        if max(kept) >= enough or (kept[0] and not apart):
            return Partition(tries[kept.index(max(kept))], apart)
    sentences = len({u.sentence for u in utterances if not u.is_unread})
    raise UserError(f"its {sentences} different sentences are too few for {count} folds.")


def fold_sets(utterances: Sequence[Spoken], parts: Partition, fold: int, seed: int) -> list[str | None]:
    """Return each utterance's set in one fold. It is None if its sentence belongs to another set."""
    tested = {
        u.sentence for u, test_fold in zip(utterances, parts.tested_in, strict=True) if test_fold == fold
    }
    rest = {n: u for n, u in enumerate(utterances) if u.sentence not in tested}
    # With few speakers, a whole one would be too much for dev, so dev may share speakers with training.
    for apart in (fields for fields in _APART if set(fields) <= set(parts.apart)):
        ignored: dict[str, Any] = dict.fromkeys({"speaker", "recording"} - set(apart))
        drawn = draw([u._replace(**ignored) for u in rest.values()], ["dev"], {}, seed * MOST_FOLDS + fold)
        if "dev" in drawn and drawn.count("train") >= _LEAST_TRAINING * len(rest):
            break
    sets = dict(zip(rest, drawn, strict=True))
    return ["test" if test_fold == fold else sets.get(n) for n, test_fold in enumerate(parts.tested_in)]


def describe(utterances: Sequence[Spoken], sets: Sequence[str | None]) -> str:
    """Say what a fold's sets share, and what keeping their sentences apart costs."""
    speakers, recordings = (
        defaultdict[str | None, set[Hashable]](set),
        defaultdict[str | None, set[Hashable]](set),
    )
    for utterance, subset in zip(utterances, sets, strict=True):
        speakers[subset].update(filter(None, [person(utterance.speaker)]))
        recordings[subset].update(filter(None, [utterance.recording]))
    facts = [f"keeping sentences apart costs {sets.count(None):,} of {len(sets):,} utterances"]
    if not speakers["test"]:
        facts.append("no test speaker is named, so training may have them too")
    elif shared := len(speakers["test"] & speakers["train"]):
        facts.append(
            f"speakers are not kept apart: training has {shared:,} of test's {len(speakers['test']):,}"
        )
    else:
        facts.append("no test speaker is heard in training")
        if speakers["dev"] & speakers["train"]:
            facts.append("dev shares speakers with training")
    if shared := len(recordings["test"] & recordings["train"]):
        facts.append(f"test and training have segments of the same {shared:,} recording(s)")
    return "; ".join(facts)


def _groups(utterances: Sequence[Spoken], fields: Sequence[str]) -> list[list[int]]:
    """Return the numbers of the utterances that are joined, directly or not, by sharing any of the fields."""
    sharing = defaultdict[Hashable, list[int]](list)
    for n, utterance in enumerate(utterances):
        for field in fields:
            if value := getattr(utterance, field):
                sharing[field, value].append(n)
    groups, seen = [], set[int]()
    for first in (n for n in range(len(utterances)) if n not in seen):
        seen.add(first)
        groups.append(group := [first])
        for n in group:  # It grows while it is read.
            for field in fields:
                joined = [
                    other
                    for other in sharing.pop((field, getattr(utterances[n], field)), ())
                    if other not in seen
                ]
                seen.update(joined)
                group += joined
    return groups


def _deal(utterances: Sequence[Spoken], groups: Sequence[list[int]], count: int, seed: int) -> list[int]:
    """Return each utterance's fold. Each group in turn goes to the fold that is smallest so far.

    Large groups are dealt first, and the others in a seeded random order.
    """
    small = len(utterances) / count / 4

    def dealing_order(group: list[int]) -> tuple[float, bytes]:
        name = min(f"{utterances[n].sentence} {utterances[n].speaker}" for n in group)
        return -max(len(group), small), lot(seed, f"fold {name}")

    sizes, tested_in = [(0, fold) for fold in range(count)], [0] * len(utterances)
    for group in sorted(groups, key=dealing_order):
        size, fold = sizes[0]
        heapq.heapreplace(sizes, (size + len(group), fold))
        for n in group:
            tested_in[n] = fold
    return tested_in


def _least_kept(utterances: Sequence[Spoken], tested_in: Sequence[int], count: int) -> int:
    """Return the fewest utterances that a fold has for training and dev, or 0 if a set would be empty."""
    read = [(u.sentence, fold) for u, fold in zip(utterances, tested_in, strict=True) if not u.is_unread]
    readings, taken, sentences = Counter(sentence for sentence, _ in read), Counter[int](), Counter[int]()
    for sentence, fold in set(read):
        taken[fold] += readings[sentence]
        sentences[fold] += 1
    if len(taken) < count or len(readings) - max(sentences.values()) < 2:
        return 0
    return len(read) - max(taken.values())

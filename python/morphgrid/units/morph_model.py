"""Morfessor Baseline (Creutz and Lagus): the morphs that make the description of a list of words shortest.

The cost is that of the `morfessor` library, whose search takes one word at a time. This one takes all at
once, as Morfessor EM+Prune does. It starts from every repeated substring, and in turn estimates their counts
and drops those that do not pay for their entry in the lexicon. Nothing in it is random.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from morphgrid.arrays import Bools, Floats, offsets, sums
from morphgrid.units.substrings import Substrings

_LEAST_COUNT = 0.5
_TINY = 1e-9
_MOST_DROPPED = 0.15
"""The share of morphs that one round may drop. Each is judged as if all the others stayed."""
_SETTLED = 0.002
"""The search ends when no more than this share would go."""
_SPARE = 1.2
"""A search for so many morphs keeps this multiple at first, since some are in no word's best cut."""
_UNKNOWN_LETTER = 1000.0
"""The cost of a letter that is no morph, which is thus taken only where nothing else fits."""


def train_morphs(words: Sequence[str], size: int | None = None) -> dict[str, int]:
    """Return the morphs of some distinct words, and how often each is used.

    With a `size`, the morphs that pay least for their entry go until so many are left. That is to weigh the
    words' cost against the lexicon's, as Morfessor's corpus weight does, with the weight that gives the size.
    """
    substrings = Substrings(words)

    def probabilities(counts: Floats) -> Floats:
        # Letters always stay, so that every word can be cut. The end of a word is a token too.
        counts = np.where(substrings.lengths == 1, np.maximum(counts, 1), counts)
        return counts / float(counts.sum() + len(words))

    def costs(counts: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return -np.log(probabilities(counts))

    def expected(counts: Floats) -> Floats:
        return substrings.expected(probabilities(counts))

    def in_best_cuts(counts: Floats) -> Floats:
        return np.bincount(substrings.cheapest(costs(counts))[1], minlength=len(counts)).astype(np.float64)

    def only(counts: Floats, wanted: Bools) -> Floats:
        substrings.keep(kept := np.flatnonzero(wanted | (substrings.lengths <= 1)))
        return counts[kept]

    counts = expected(expected((substrings.counts * substrings.lengths).astype(np.float64)))
    # Counting over all cuts lets a good morph outgrow its rivals. The cost is that of the best cuts alone.
    for recount, spare in ((expected, _SPARE), (in_best_cuts, 1)):
        while True:
            counts = recount(counts)
            counts = only(counts, counts >= _LEAST_COUNT)
            morphs = substrings.spelled(np.arange(1, len(counts)))
            excess = None if size is None else max(len(morphs) - int(spare * size), 0)
            dropped, passed_on = _unprofitable(morphs, counts[1:], costs(counts)[1:], len(words), excess)
            if dropped.mean() <= (_SETTLED if size is None else 0):
                break
            counts[1:] += passed_on
            counts = only(counts, np.append(True, ~dropped))
    used = np.flatnonzero(counts := in_best_cuts(counts))
    return dict(zip(substrings.spelled(used), map(int, counts[used]), strict=True))


def _unprofitable(
    morphs: Sequence[str], counts: Floats, costs: Floats, words: int, excess: int | None
) -> tuple[Bools, Floats]:
    """Mark the morphs that are better spelt by others, and return the counts that those others gain.

    If it is known how many are in `excess`, the least profitable go, whether they pay or not.
    """
    substrings = Substrings(morphs)
    numbers, morph_of = substrings.wholes(), np.zeros(len(substrings.lengths), np.int64)
    morph_of[numbers] = np.arange(len(morphs))
    is_morph = np.isin(np.arange(len(morph_of)), numbers[numbers > 0])
    whole, part = substrings.cheapest(np.where(is_morph, costs[morph_of], np.inf), proper=True)
    part, parts, total = morph_of[part], np.bincount(whole), counts.sum() + words

    # The words cost N log N less the sum of n log n, over N tokens of which n are each morph.
    loss = _n_log_n(total + counts * (parts - 1)) - _n_log_n(total) + _n_log_n(counts)
    loss -= sums(whole, _n_log_n(counts[part] + counts[whole]) - _n_log_n(counts[part]), len(morphs))
    entries, most = _entry_costs(morphs, counts.sum()), int(_MOST_DROPPED * len(morphs)) + 1
    if excess is None:
        gain = np.where(parts > 1, entries - loss, 0)
    else:  # The weight of the words' cost at which a morph just pays.
        gain = np.where(parts > 1, np.maximum(entries, _TINY) / np.maximum(loss, _TINY), 0)
        most = min(most, excess)
    dropped = np.zeros(len(morphs), np.bool_)
    dropped[np.argsort(-gain, kind="stable")[:most]] = True
    dropped &= gain > 0
    return dropped, sums(part, (counts * dropped)[whole], len(morphs))


def _entry_costs(morphs: Sequence[str], tokens: float) -> Floats:
    """Return what each morph adds to the lexicon: its letters, its end and its count, less its free order."""
    letters = np.frombuffer("".join(morphs).encode("utf-32-le"), "<i4")
    size, symbols = len(morphs), len(letters) + len(morphs)
    starts = offsets(np.fromiter(map(len, morphs), np.int64, size))[:-1]
    spelling: Floats = np.add.reduceat(np.log(symbols / np.bincount(letters)[letters]), starts)
    return spelling + float(np.log(symbols / size) + np.log(max(tokens - size, 1) / size) - np.log(size))


def _n_log_n(counts: Floats) -> Floats:
    return counts * np.log(np.where(counts > 0, counts, 1))


def cut_morphs(model: Mapping[str, int], words: Sequence[str], trained_on: int) -> list[list[str]]:
    """Return the likeliest cut of each word, by the morphs that were learnt from `trained_on` words."""
    # Each morph is listed too, so that it occurs twice if any word has it, and gets a number.
    substrings = Substrings([*words, *model])
    costs = np.where(substrings.lengths == 1, _UNKNOWN_LETTER, np.inf)
    counts = np.fromiter(model.values(), np.float64, len(model))
    costs[substrings.wholes()[len(words) :]] = np.log((counts.sum() + trained_on) / counts)
    costs[0] = np.inf
    word, piece = substrings.cheapest(costs)
    order = np.argsort(word[::-1], kind="stable")
    bounds = offsets(np.bincount(word))[: len(words) + 1].tolist()
    pieces = substrings.spelled(piece[::-1][order[: bounds[-1]]])
    return list(map(pieces.__getitem__, map(slice, bounds, bounds[1:])))

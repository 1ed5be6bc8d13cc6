"""Morfessor Baseline (Creutz and Lagus): the morphs that make the description of a list of words shortest.

The cost is that of the `morfessor` library. The library searches one word at a time, but this module takes
all words at once, as Morfessor EM+Prune does. It starts from every repeated substring, and then alternates
between estimating their counts and dropping those whose entry in the lexicon costs more than it saves.
Nothing in it is random.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from morphgrid.arrays import Bools, Floats, offsets, sums
from morphgrid.units.substrings import Substrings

_LEAST_COUNT = 0.5
_TINY = 1e-9
_MOST_DROPPED = 0.15
"""The share of morphs that one round may drop. Each is judged as if all the others stayed."""
_TOLERANCE = 0.002
"""The search ends when a round would drop no more than this share of the morphs."""
_SPARE = 1.2
"""The first phase keeps this multiple of the wanted size, since some morphs end up in no word's best cut."""
_UNKNOWN_LETTER = 1000.0
"""The cost of a letter that is not a morph. It is so high that it is used only where nothing else fits."""


def train_morphs(words: Sequence[str], size: int | None = None) -> dict[str, int]:
    """Learn morphs from a list of distinct words, and return how often each morph is used.

    With a `size`, the least useful morphs are dropped until that many are left. This amounts to choosing the
    corpus weight of Morfessor that gives this size.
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
    # The first phase counts over all cuts, which lets a good morph outgrow its rivals. The second counts over
    # the best cuts alone, as Morfessor's cost does.
    for recount, spare in ((expected, _SPARE), (in_best_cuts, 1)):
        while True:
            counts = recount(counts)
            counts = only(counts, counts >= _LEAST_COUNT)
            morphs = substrings.spelled(np.arange(1, len(counts)))
            excess = None if size is None else max(len(morphs) - int(spare * size), 0)
            dropped, gained = _unprofitable(morphs, counts[1:], costs(counts)[1:], len(words), excess)
            if dropped.mean() <= (_TOLERANCE if size is None else 0):
                break
            counts[1:] += gained
            counts = only(counts, np.append(True, ~dropped))
    used = np.flatnonzero(counts := in_best_cuts(counts))
    return dict(zip(substrings.spelled(used), map(int, counts[used]), strict=True))


def _unprofitable(
    morphs: Sequence[str], counts: Floats, costs: Floats, words: int, excess: int | None
) -> tuple[Bools, Floats]:
    """Mark the morphs that are better spelt by others, and return the counts that those others gain.

    If `excess` is given, up to that many of the least useful morphs are marked, even if they lower the cost.
    """
    substrings = Substrings(morphs)
    numbers, morph_of = substrings.wholes(), np.zeros(len(substrings.lengths), np.int64)
    morph_of[numbers] = np.arange(len(morphs))
    is_morph = np.isin(np.arange(len(morph_of)), numbers[numbers > 0])
    whole, part = substrings.cheapest(np.where(is_morph, costs[morph_of], np.inf), proper=True)
    part, parts, total = morph_of[part], np.bincount(whole), counts.sum() + words

    # The words cost N log N - sum(n log n), where N counts all tokens and n those of one morph.
    loss = _n_log_n(total + counts * (parts - 1)) - _n_log_n(total) + _n_log_n(counts)
    loss -= sums(whole, _n_log_n(counts[part] + counts[whole]) - _n_log_n(counts[part]), len(morphs))
    entries, most = _entry_costs(morphs, counts.sum()), int(_MOST_DROPPED * len(morphs)) + 1
    if excess is None:
        gain = np.where(parts > 1, entries - loss, 0)
    else:  # Rank by the corpus weight at which a morph saves exactly what it costs.
        gain = np.where(parts > 1, np.maximum(entries, _TINY) / np.maximum(loss, _TINY), 0)
        most = min(most, excess)
    dropped = np.zeros(len(morphs), np.bool_)
    dropped[np.argsort(-gain, kind="stable")[:most]] = True
    dropped &= gain > 0
    return dropped, sums(part, (counts * dropped)[whole], len(morphs))


def _entry_costs(morphs: Sequence[str], tokens: float) -> Floats:
    """Return each morph's cost in the lexicon: its letters, end and count, less the saving of free order."""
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

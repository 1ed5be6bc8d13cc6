"""Cutting a whole vocabulary into pieces. This is done once, and shared by every marking.

cuts.tsv has a line of pieces for each word. Each line of sounds.tsv has a piece, one pronunciation of it, and
that pronunciation's weight.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from morphgrid.arrays import Floats
from morphgrid.files import write_lines
from morphgrid.lexicons.aligned import Rows
from morphgrid.units.pieces import slice_words
from morphgrid.units.segmenter import Segmenter

UNSEEN_WEIGHT = 0.05
"""The weight of a dictionary word that the text lacks. A word seen once has weight 1."""
_BATCH = 50_000


def cut_vocabulary(
    folder: Path,
    segmenter: Segmenter,
    counts: Mapping[str, int],
    lexicon: Iterable[Rows],
    further_words: Iterable[Rows] = (),
    most_words: int | None = None,
) -> None:
    """Write cuts.tsv and sounds.tsv. Only the first `most_words` words of `counts` add to sounds.tsv.

    `lexicon` has the words that have a pronunciation, in the order of `counts`.
    """
    sounds = defaultdict[str, float](float)

    def cut(batch: Mapping[str, Sequence[str]], weights: Floats) -> list[list[str]]:
        sliced = slice_words(segmenter.cut(list(batch)), list(batch.values()))
        shares = (weights[sliced.words] * sliced.probabilities).tolist()
        for piece, phones, share in zip(sliced.pieces, sliced.phones, shares, strict=True):
            if share:
                sounds[f"{piece}\t{phones}"] += share
        return sliced.cuts

    def text_cuts() -> Iterator[str]:
        # The square root gives rare words more weight than in running text, as unseen words resemble them.
        rows, weights = _with_rows(counts, iter(lexicon)), np.sqrt(np.fromiter(counts.values(), np.float64))
        weights[len(wanted) :] = 0
        for start in range(0, len(counts), _BATCH):
            yield from map("\t".join, cut(dict(islice(rows, _BATCH)), weights[start:]))

    wanted = set(islice(counts, most_words))
    write_lines(folder / "cuts.tsv", text_cuts())
    unseen = (entry for entry in further_words if entry[0] not in wanted)
    while batch := dict(islice(unseen, _BATCH)):
        cut(batch, np.full(len(batch), UNSEEN_WEIGHT))
    write_lines(folder / "sounds.tsv", (f"{sound}\t{weight:.6g}" for sound, weight in sounds.items()))


def _with_rows(words: Iterable[str], lexicon: Iterator[Rows]) -> Iterator[Rows]:
    """Yield every word with its rows of the lexicon, if any. The lexicon is never in memory whole."""
    entry = next(lexicon, None)
    for word in words:
        if entry and entry[0] == word:
            yield entry
            entry = next(lexicon, None)
        else:
            yield word, []
    if entry:
        raise ValueError(f"the lexicon has '{entry[0]}' out of the vocabulary's order")

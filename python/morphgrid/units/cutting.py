"""Cutting a whole vocabulary, once for every marking of its pieces.

cuts.tsv has a line of pieces for each word. sounds.tsv has a piece, one way to say it, and its weight.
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
"""What a dictionary word that the text lacks counts for, against a word seen once."""
_BATCH = 50_000


def cut_vocabulary(
    folder: Path,
    segmenter: Segmenter,
    counts: Mapping[str, int],
    lexicon: Iterable[Rows],
    further_words: Iterable[Rows] = (),
    most_words: int | None = None,
) -> None:
    """Write each word's pieces and their sounds. Only the first `most_words` of `counts` add sounds.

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
        # The root lets rare words count for more than in running text: unseen words resemble them.
        rows, weights = _in_step(counts, iter(lexicon)), np.sqrt(np.fromiter(counts.values(), np.float64))
        weights[len(wanted) :] = 0
        for start in range(0, len(counts), _BATCH):
            yield from map("\t".join, cut(dict(islice(rows, _BATCH)), weights[start:]))

    wanted = set(islice(counts, most_words))
    write_lines(folder / "cuts.tsv", text_cuts())
    unseen = (entry for entry in further_words if entry[0] not in wanted)
    while batch := dict(islice(unseen, _BATCH)):
        cut(batch, np.full(len(batch), UNSEEN_WEIGHT))
    write_lines(folder / "sounds.tsv", (f"{sound}\t{weight:.6g}" for sound, weight in sounds.items()))


def _in_step(words: Iterable[str], lexicon: Iterator[Rows]) -> Iterator[Rows]:
    """Yield every word with its rows, perhaps none, without holding the lexicon in memory."""
    entry = next(lexicon, None)
    for word in words:
        if entry and entry[0] == word:
            yield entry
            entry = next(lexicon, None)
        else:
            yield word, []
    if entry:
        raise ValueError(f"the lexicon has '{entry[0]}' out of the vocabulary's order")

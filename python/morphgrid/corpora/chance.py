"""How unlikely it is that a text holds a stretch of a prompt by chance."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, run_starts
from morphgrid.corpora.sorting import SCATTER, Keys, merged
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.stored import slices

_PASSAGE = 8
"""So many words that the text has had before are a copy, and say nothing new about the language."""
_PRIOR_WORDS = 20_000
"""In a text much smaller than this, a word's length says more about its frequency than its count does."""


def first_copies(tokens: Ints, scratch: Path | None = None) -> Bools:
    """Mark the words of a text that are not part of a repeated passage, such as a book's second copy."""
    windows = len(tokens) - _PASSAGE + 2
    fresh = np.ones(len(tokens), np.bool_)
    if windows < 2:
        return fresh
    # A window's hash and its place are sorted as one number, which is several times faster than argsort.
    place_bits = np.uint64(2 ** windows.bit_length() - 1)
    repeated = np.zeros(windows, np.bool_)

    def firsts(keys: Keys) -> Keys:
        is_first = run_starts(keys | place_bits)
        repeated[keys[~is_first] & place_bits] = True
        return keys[is_first]

    def hashed(own: slice) -> Keys:
        keys, words = np.zeros(own.stop - own.start, np.uint64), tokens[own.start : own.stop + _PASSAGE]
        words = words.astype(np.uint64)
        for offset in range(_PASSAGE - 1):
            keys += words[offset : offset + len(keys)]
            keys *= SCATTER
        keys &= ~place_bits
        keys |= np.arange(own.start, own.stop, dtype=np.uint64)
        keys.sort()
        return firsts(keys)

    for keys in merged(map(hashed, slices(windows)), windows, scratch):
        firsts(keys)
    for own in slices(windows - 1):
        # Two windows in a row make the passage, so one collision of hashes does not.
        new = ~(repeated[own] & repeated[own.start + 1 : own.stop + 1])
        for offset in range(_PASSAGE):
            fresh[own.start + offset : own.stop + offset] &= new
    return fresh


def surprisals(
    text: Ints, fresh: Bools, prompts: Corpus, numbers: Bools, scratch: Path | None = None
) -> tuple[Floats, Floats]:
    """Return -ln P of each word of the prompts: alone, and after the word before it.

    The model is the bigram of the `fresh` words of `text`, with Witten-Bell smoothing. One occurrence is
    taken off every count, since it may be the quotation that is being judged. The words marked in `numbers`
    surprise nobody.
    """
    size, words = len(prompts.vocabulary), prompts.tokens
    before = np.roll(words, 1)
    wanted, is_asked = _pairs(before, words), np.bincount(words, minlength=size) > 0
    seen, together, kinds = (np.zeros(length, np.int64) for length in (size, len(words), size))

    def distinct_pairs() -> Iterator[Keys]:
        last = text[:0]
        for own in slices(len(text)):
            new = text[own][fresh[own]]
            np.add.at(seen, new, 1)
            run = np.concatenate([last, new])
            asked, last = is_asked[run[:-1]], run[-1:]
            pairs = np.sort(_pairs(run[:-1][asked], run[1:][asked]))
            together[:] += np.searchsorted(pairs, wanted, "right") - np.searchsorted(pairs, wanted)
            yield pairs[run_starts(pairs)]

    for pairs in merged(distinct_pairs(), len(text), scratch):
        np.add.at(kinds, pairs[run_starts(pairs)].astype(np.uint32), 1)

    counts, followers = np.maximum(seen - 1, 0), kinds[before] + 1
    letters = np.fromiter((len(prompts.vocabulary[word]) for word in words.tolist()), np.int64, len(words))
    by_length = np.exp(-np.minimum(3 + letters, 12.0))  # Zipf: и is one word in 50, карагеза one in 60,000
    alone = (counts[words] + _PRIOR_WORDS * by_length) / (seen.sum() + _PRIOR_WORDS)
    after = (np.maximum(together - 1, 0) + followers * alone) / (counts[before] + followers)
    return np.where(numbers[words], 0, -np.log(alone)), np.where(numbers[words], 0, -np.log(after))


def _pairs(first: Ints, second: Ints) -> Keys:
    """A key for each pair of words, whose low half is the first word and whose high half is evenly spread."""
    scattered = (second.astype(np.uint64) + first.astype(np.uint64) * np.uint64(0x85EBCA6B)) * SCATTER
    return np.asarray(scattered << np.uint64(32) | first.astype(np.uint64))

"""Estimating how unlikely it is that a text contains a part of a prompt by chance."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, run_starts
from morphgrid.corpora.sorting import SCATTER, Keys, merged
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.stored import slices

_PASSAGE = 8
"""A run of this many words that occurred earlier is a copy, and is not counted again."""
_PRIOR_WORDS = 20_000
"""In a text much smaller than this, a word's length says more about its frequency than its count does."""


def first_copies(tokens: Ints, scratch: Path | None = None) -> Bools:
    """Return a mask of the words that do not repeat an earlier passage, as a book's second copy does."""
    windows = len(tokens) - _PASSAGE + 2
    fresh = np.ones(len(tokens), np.bool_)
    if windows < 2:
        return fresh
    # A window's hash and its place are sorted as one number, which is several times faster than argsort.
    place_bits = np.uint64(2 ** windows.bit_length() - 1)
    repeated = np.zeros(windows, np.bool_)

    def drop_repeats(keys: Keys) -> Keys:
        is_first = run_starts(keys | place_bits)
        repeated[keys[~is_first] & place_bits] = True
        return keys[is_first]

    def hashed(block: slice) -> Keys:
        keys, words = (
            np.zeros(block.stop - block.start, np.uint64),
            tokens[block.start : block.stop + _PASSAGE],
        )
        words = words.astype(np.uint64)
        for offset in range(_PASSAGE - 1):
            keys += words[offset : offset + len(keys)]
            keys *= SCATTER
        keys &= ~place_bits
        keys |= np.arange(block.start, block.stop, dtype=np.uint64)
        keys.sort()
        return drop_repeats(keys)

    for keys in merged(map(hashed, slices(windows)), windows, scratch):
        drop_repeats(keys)
    for block in slices(windows - 1):
        # A passage needs two repeated windows in a row, so that one hash collision cannot cause it.
        new = ~(repeated[block] & repeated[block.start + 1 : block.stop + 1])
        for offset in range(_PASSAGE):
            fresh[block.start + offset : block.stop + offset] &= new
    return fresh


def surprisals(
    text: Ints, fresh: Bools, prompts: Corpus, numbers: Bools, scratch: Path | None = None
) -> tuple[Floats, Floats]:
    """Return the unigram and the bigram cost, -ln P, of each word of the prompts.

    The model is the bigram of the `fresh` words of `text`, with Witten-Bell smoothing. One occurrence is
    taken off every count, since it may be the quotation that is being judged. The words marked in `numbers`
    cost nothing.
    """
    size, words = len(prompts.vocabulary), prompts.tokens
    before = np.roll(words, 1)
    wanted, is_asked = _pairs(before, words), np.bincount(words, minlength=size) > 0
    word_counts, pair_counts, follower_types = (
        np.zeros(length, np.int64) for length in (size, len(words), size)
    )

    def distinct_pairs() -> Iterator[Keys]:
        last = text[:0]
        for block in slices(len(text)):
            new = text[block][fresh[block]]
            np.add.at(word_counts, new, 1)
            run = np.concatenate([last, new])
            asked, last = is_asked[run[:-1]], run[-1:]
            pairs = np.sort(_pairs(run[:-1][asked], run[1:][asked]))
            pair_counts[:] += np.searchsorted(pairs, wanted, "right") - np.searchsorted(pairs, wanted)
            yield pairs[run_starts(pairs)]

    for pairs in merged(distinct_pairs(), len(text), scratch):
        np.add.at(follower_types, pairs[run_starts(pairs)].astype(np.uint32), 1)

    counts, followers = np.maximum(word_counts - 1, 0), follower_types[before] + 1
    letters = np.fromiter((len(prompts.vocabulary[word]) for word in words.tolist()), np.int64, len(words))
    by_length = np.exp(-np.minimum(3 + letters, 12.0))  # Zipf: и is one word in 50, карагеза one in 60,000
    unigram = (counts[words] + _PRIOR_WORDS * by_length) / (word_counts.sum() + _PRIOR_WORDS)
    bigram = (np.maximum(pair_counts - 1, 0) + followers * unigram) / (counts[before] + followers)
    return np.where(numbers[words], 0, -np.log(unigram)), np.where(numbers[words], 0, -np.log(bigram))


def _pairs(first: Ints, second: Ints) -> Keys:
    """Return a key for each pair of words: the first word in the low half, and a hash in the high half."""
    scattered = (second.astype(np.uint64) + first.astype(np.uint64) * np.uint64(0x85EBCA6B)) * SCATTER
    return np.asarray(scattered << np.uint64(32) | first.astype(np.uint64))

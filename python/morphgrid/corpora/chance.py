"""How unlikely it is that a text holds a stretch of a prompt by chance."""

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, run_starts
from morphgrid.ngram.corpus import Corpus

_PASSAGE = 8
"""So many words that the text has had before are a copy, and say nothing new about the language."""
_PRIOR_WORDS = 20_000
"""In a text much smaller than this, a word's length says more about its frequency than its count does."""


def first_copies(tokens: Ints) -> Bools:
    """Mark the words of a text that are not part of a repeated passage, such as a book's second copy."""
    windows = len(tokens) - _PASSAGE + 2
    fresh = np.ones(len(tokens), np.bool_)
    if windows < 2:
        return fresh
    keys = np.zeros(windows, np.uint64)
    for offset in range(_PASSAGE - 1):
        np.add(keys, tokens[offset : offset + windows], out=keys, dtype=np.uint64, casting="unsafe")
        keys *= np.uint64(0x9E3779B97F4A7C15)
    # A window's hash and its place are sorted as one number, which is several times faster than argsort.
    place_bits = np.uint64(2 ** windows.bit_length() - 1)
    keys &= ~place_bits
    keys |= np.arange(windows, dtype=np.uint64)
    keys.sort()
    repeated = np.zeros(windows, np.bool_)
    repeated[keys[~run_starts(keys | place_bits)] & place_bits] = True
    # Two windows in a row make the passage, so one collision of hashes does not.
    new = ~(repeated[:-1] & repeated[1:])
    for offset in range(_PASSAGE):
        fresh[offset : offset + len(new)] &= new
    return fresh


def surprisals(text: Ints, prompts: Corpus, numbers: Bools) -> tuple[Floats, Floats]:
    """Return -ln P of each word of the prompts: alone, and after the word before it.

    The model is the bigram of `text`, with Witten-Bell smoothing. One occurrence is taken off every count,
    since it may be the quotation that is being judged. The words marked in `numbers` surprise nobody.
    """
    size, words = len(prompts.vocabulary), prompts.tokens
    counts = np.maximum(np.bincount(text, minlength=size) - 1, 0)
    letters = np.fromiter((len(prompts.vocabulary[word]) for word in words.tolist()), np.int64, len(words))
    by_length = np.exp(-np.minimum(3 + letters, 12.0))  # Zipf: и is one word in 50, карагеза one in 60,000
    alone = (counts[words] + _PRIOR_WORDS * by_length) / (len(text) + _PRIOR_WORDS)

    pairs = np.sort(text[:-1].astype(np.int64) * size + text[1:])
    before = np.roll(words, 1)
    wanted = before.astype(np.int64) * size + words
    together = np.searchsorted(pairs, wanted, "right") - np.searchsorted(pairs, wanted)
    followers = np.bincount(pairs[run_starts(pairs)] // size, minlength=size)[before] + 1
    after = (np.maximum(together - 1, 0) + followers * alone) / (counts[before] + followers)
    return np.where(numbers[words], 0, -np.log(alone)), np.where(numbers[words], 0, -np.log(after))

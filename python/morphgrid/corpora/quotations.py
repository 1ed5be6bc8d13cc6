"""Finding the passages that a stream of words shares with the prompts, and that are unlikely to be chance."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, distinct, find, offsets, run_starts, spans
from morphgrid.corpora.chance import surprisals
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.stored import slices

_SEED = 3
"""A match starts from a seed of this many consecutive words."""
_MOST_SEEDS = 8
"""At most this many occurrences of a seed in the prompts are tried, which keeps the time linear."""
_GAP = 4
"""A match may skip this many words that were misread, left out or inserted."""
_GAP_COST = 4.0
_SMALLEST_TEXT = 100_000
"""A smaller text is judged as if it had this many words."""

# Lengths count the words that are not numbers. Margins are in nats, beyond ln(words of the text).
_SHORTEST_WHOLE, _WHOLE_MARGIN, _ALWAYS_WHOLE = 2, 5.0, 6
_SHORTEST_PIECE, _PIECE_MARGIN, _ALWAYS_PIECE = 5, 15.0, 10
_SOURCE_SHARE, _SOURCE_MARGIN = 0.7, 12.0


class Quotations(NamedTuple):
    """Quotation i is the words `starts[i]:ends[i]` of the text, and repeats the prompt `prompts[i]`."""

    starts: Ints
    ends: Ints
    prompts: Ints
    shows_source: Bools
    """Whether it is so complete and so unlikely that the prompt may have been read from this place."""

    def only(self, chosen: Bools | Ints) -> "Quotations":
        """Return the quotations that a mask or a list of indices selects."""
        return Quotations(
            self.starts[chosen], self.ends[chosen], self.prompts[chosen], self.shows_source[chosen]
        )

    @staticmethod
    def joined(parts: Iterable["Quotations"]) -> "Quotations":
        """Return the quotations of all the parts, of which there must be one at least."""
        return Quotations._make(map(np.concatenate, zip(*parts, strict=True)))


def find_quotations(
    text: Ints, fresh: Bools, prompts: Corpus, numbers: Bools, scratch: Path | None = None
) -> Quotations:
    """Return the quotations of `prompts` in `text`, in the text's order. They share their word ids.

    `fresh` is the mask from `first_copies`, and `numbers` marks the numerals of the vocabulary.
    """
    unigram, bigram = surprisals(text, fresh, prompts, numbers, scratch)
    log_size = np.log(max(int(np.count_nonzero(fresh)), _SMALLEST_TEXT))
    # No match is longer than this, even with a gap after every seed, so blocks need overlap no further.
    margin = _GAP * (int(np.diff(prompts.boundaries).max(initial=0)) + _SEED)

    def starting_in(block: slice) -> Quotations:
        low = max(block.start - margin, 0)
        found = _quotations(text[low : block.stop + margin], prompts, numbers, unigram, bigram, log_size)
        found = found._replace(starts=found.starts + low, ends=found.ends + low)
        return found.only((found.starts >= block.start) & (found.starts < block.stop))

    return Quotations.joined(map(starting_in, slices(max(len(text), 1))))


def _quotations(
    text: Ints, prompts: Corpus, numbers: Bools, unigram: Floats, bigram: Floats, log_size: float
) -> Quotations:
    """Return the quotations in a block of the text, given the `surprisals` and ln(words of the text)."""
    cost, counted = np.append(0, np.cumsum(bigram)), offsets((~numbers[prompts.tokens]).astype(np.int64))
    owner = np.repeat(np.arange(len(prompts)), np.diff(prompts.boundaries))

    whole, exact = _whole_prompts(text, prompts), _exact_runs(text, prompts, owner)
    starts, places, lengths = (np.concatenate(pair) for pair in zip(whole, exact, strict=True))
    surprise = unigram[places] + cost[places + lengths] - cost[places + 1]
    words = counted[places + lengths] - counted[places]

    # Runs that follow each other closely, in the text and in one prompt, are one match.
    ends, prompt = starts + lengths, owner[places]
    skipped = np.stack([starts[1:] - ends[:-1], places[1:] - (places + lengths)[:-1]])
    joined = (prompt[1:] == prompt[:-1]) & ((skipped >= 0) & (skipped <= _GAP)).all(axis=0)
    surprise[1:] -= _GAP_COST * joined
    first = np.flatnonzero(np.append(True, ~joined)[: len(starts)])
    starts, ends, prompt = starts[first], np.maximum.reduceat(ends, first), prompt[first]
    lengths, words, surprise = (np.add.reduceat(values, first) for values in (lengths, words, surprise))

    margin, share = surprise - log_size, lengths / np.diff(prompts.boundaries)[prompt]
    is_whole = (words >= _ALWAYS_WHOLE) | ((words >= _SHORTEST_WHOLE) & (margin >= _WHOLE_MARGIN))
    is_piece = (words >= _ALWAYS_PIECE) | ((words >= _SHORTEST_PIECE) & (margin >= _PIECE_MARGIN))
    shows_source = (words >= _ALWAYS_PIECE) | ((share >= _SOURCE_SHARE) & (words >= _SEED))
    shows_source &= margin >= _SOURCE_MARGIN
    found = np.flatnonzero(is_piece | (is_whole & (share == 1)))
    return Quotations(starts, ends, prompt, shows_source).only(
        found[np.argsort(starts[found], kind="stable")]
    )


def _whole_prompts(text: Ints, prompts: Corpus) -> tuple[Ints, Ints, Ints]:
    """Find the whole prompts in the text. Return their starts there and in the prompts, and their lengths.

    All places of the text walk down the prompts' trie together. A prompt of one word is not looked for.
    """
    size, lengths = len(prompts.vocabulary), np.diff(prompts.boundaries)
    alive = np.flatnonzero(lengths > 1)
    nodes = prompts.tokens[prompts.boundaries[alive]].astype(np.int64)
    starts = np.flatnonzero(_vocabulary_mask(nodes, size)[text])
    reached = text[starts].astype(np.int64)
    found = [(starts[:0], starts[:0])]
    for depth in range(1, lengths.max(initial=0)):
        edges = nodes * size + prompts.tokens[prompts.boundaries[alive] + depth]
        keys = distinct(edges)
        starts = starts[: np.searchsorted(starts, len(text) - depth)]
        nodes, reached = find(keys, edges), find(keys, reached[: len(starts)] * size + text[starts + depth])
        starts, reached = starts[reached >= 0], reached[reached >= 0]
        done, ending = lengths[alive] == depth + 1, np.full(len(keys), -1)
        ending[nodes[done]] = alive[done]
        found.append((starts[ending[reached] >= 0], ending[reached][ending[reached] >= 0]))
        alive, nodes = alive[~done], nodes[~done]
    starts, which = map(np.concatenate, zip(*found, strict=True))
    return starts, prompts.boundaries[which], lengths[which]


def _exact_runs(text: Ints, prompts: Corpus, owner: Ints) -> tuple[Ints, Ints, Ints]:
    """Find the maximal runs of matching seeds, and return them as `_whole_prompts` does.

    They are sorted by prompt, and then by their place in the text.
    """
    size = len(prompts.vocabulary)
    known = _vocabulary_mask(prompts.tokens, size)
    digit, base = np.cumsum(known), np.count_nonzero(known) + 1

    def seeds(tokens: Ints, places: Ints) -> Ints:
        return (digit[tokens[places]] * base + digit[tokens[places + 1]]) * base + digit[tokens[places + 2]]

    places = np.flatnonzero(owner[: 1 - _SEED] == owner[_SEED - 1 :])
    keys = seeds(prompts.tokens, places)
    order = np.argsort(keys, kind="stable")
    places, keys = places[order], keys[order]
    first = np.flatnonzero(run_starts(keys))
    copies = np.minimum(np.diff(first, append=len(keys)), _MOST_SEEDS)

    usable = known[text]
    starts = np.flatnonzero(usable[:-2] & usable[1:-1] & usable[2:])
    seed = find(keys[first], seeds(text, starts))
    starts, seed = starts[seed >= 0], seed[seed >= 0]
    hit, entry = spans(first[seed], copies[seed])
    starts, places = starts[hit], places[entry]

    order = np.lexsort((starts, starts - places))
    starts, places = starts[order], places[order]
    steps = np.arange(len(starts))
    first = np.flatnonzero(run_starts(starts - steps) | run_starts(places - steps))
    starts, places, lengths = starts[first], places[first], np.diff(first, append=len(steps)) + _SEED - 1
    order = np.lexsort((starts, owner[places]))
    return starts[order], places[order], lengths[order]


def _vocabulary_mask(words: Ints, size: int) -> Bools:
    marks = np.zeros(size, np.bool_)
    marks[words] = True
    return marks

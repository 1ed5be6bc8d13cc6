"""Aligning a word's phones to its letters, by expectation-maximisation on the lexicon itself."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from morphgrid.languages.base import Phones, Pronunciation
from morphgrid.lexicons.aligned import Entry
from morphgrid.lexicons.supplied import Lexicon

Table = dict[tuple[str, Phones], float]
"""P(phones | letter)."""

_SAMPLE = 3000
_ROUNDS = 5
_DRIFT = 15
"""How many phones an alignment may stray from the diagonal. This limits the work for a whole sentence."""


def align_lexicon(lexicon: Lexicon) -> Iterator[Entry]:
    """Yield each word's pronunciations, likeliest first, with their phones aligned to its letters."""
    pairs = [(word, phones) for word, variants in lexicon.items() for phones in variants]
    table = learn(pairs[:: len(pairs) // _SAMPLE + 1])
    for word, variants in lexicon.items():
        total = sum(variants.values())
        ranked = sorted(variants, key=lambda phones: -variants[phones])
        yield word, [Pronunciation(align(word, phones, table), variants[phones] / total) for phones in ranked]


def learn(pairs: Sequence[tuple[str, Phones]]) -> Table:
    """Estimate P(phones | letter) from pairs of letters and phones."""
    table: Table = {}
    for _ in range(_ROUNDS):
        table = _reestimate(pairs, table)
    return table


def _arcs(word: str, phones: Phones, table: Table) -> Iterator[tuple[int, int, int, float]]:
    """Yield the possible steps of an alignment in order, as (letter, first phone, end, probability)."""
    most = max(2, math.ceil(len(phones) / len(word)))  # я is j a; an abbreviation may need more
    floor = 1e-6 if table else 1.0
    for i, letter in enumerate(word):
        even = i * len(phones) // len(word)
        for j in range(max(0, even - _DRIFT), min(len(phones), most * i, even + _DRIFT) + 1):
            for k in range(max(j, len(phones) - most * (len(word) - i - 1)), min(len(phones), j + most) + 1):
                # Before anything is known, one phone to a letter is the likeliest.
                yield i, j, k, table.get((letter, phones[j:k]), 0.0) + floor * (1.0 if k == j + 1 else 0.05)


def _reestimate(pairs: Sequence[tuple[str, Phones]], table: Table) -> Table:
    counts: Table = defaultdict(float)
    totals = defaultdict[str, float](float)
    for word, phones in pairs:
        arcs = list(_arcs(word, phones, table))
        forward = defaultdict(float, {(0, 0): 1.0})
        backward = defaultdict(float, {(len(word), len(phones)): 1.0})
        for i, j, k, probability in arcs:
            forward[i + 1, k] += forward[i, j] * probability
        for i, j, k, probability in reversed(arcs):
            backward[i, j] += probability * backward[i + 1, k]
        for i, j, k, probability in arcs if backward[0, 0] else ():
            share = forward[i, j] * probability * backward[i + 1, k] / backward[0, 0]
            counts[word[i], phones[j:k]] += share
            totals[word[i]] += share
    return {key: count / totals[key[0]] for key, count in counts.items() if count}


def align(word: str, phones: Phones, table: Table) -> tuple[Phones, ...]:
    """Return the phones of each letter, by the likeliest alignment."""
    best: dict[tuple[int, int], tuple[float, tuple[Phones, ...]]] = {(0, 0): (0.0, ())}
    for i, j, k, probability in _arcs(word, phones, table):
        if (i, j) in best:
            score = best[i, j][0] + math.log(probability)
            if (i + 1, k) not in best or score > best[i + 1, k][0]:
                best[i + 1, k] = score, (*best[i, j][1], phones[j:k])
    return best[len(word), len(phones)][1]

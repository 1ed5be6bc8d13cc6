"""A Kaldi lang directory for any unit and marking.

The lexicon FST has a state for each place in a word. Phones take their position from the whole word, and
silence may fall only between words, so every marking gives a word the same phones.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from pathlib import Path

from morphgrid.files import write_lines
from morphgrid.fsts import compile_fst
from morphgrid.languages.base import Pronunciation
from morphgrid.units import lexicon
from morphgrid.units.marks import EDGE, WORD_TAG
from morphgrid.units.phone_set import NOISE, SILENCE, PhoneSet

SILENCE_PROBABILITY = 0.3
_START, _PAUSE, _BEFORE_TAG, _FIRST_FREE = 3, 4, 5, 6
_POSITION = {(True, True): "S", (True, False): "B", (False, True): "E", (False, False): "I"}


def word_symbols(symbols: Sequence[str]) -> list[str]:
    """Return the entries of words.txt."""
    return ["<eps>", *symbols, "#0", "<s>", "</s>"]


def write_lang(
    folder: Path, phones: PhoneSet, symbols: Sequence[str], paths: Sequence[lexicon.Path], *, aligning: bool
) -> None:
    """Write a lang directory, with L_disambig.fst for decoding graphs and, if `aligning`, L.fst too."""
    words = {symbol: number for number, symbol in enumerate(word_symbols(symbols))}
    write_lines(folder / "words.txt", (f"{symbol} {number}" for symbol, number in words.items()))
    labels = [_positioned(path, phones) for path in paths]
    sounds = (" ".join([phones.symbols[label] for label in string]) for string in labels)
    entries = zip(paths, sounds, strict=True)
    write_lines(folder / "lexiconp.txt", (f"{p.symbol} {p.probability:.4g} {sound}" for p, sound in entries))
    if aligning:
        _compile(_word_arcs(paths, labels, words, phones.ids[SILENCE], 0), folder / "L.fst")

    numbers = _disambiguation(labels)
    backoff = len(phones.symbols)
    tag = backoff + max(numbers) + 1
    phones.write(folder, tag - backoff + 1)
    strings = [(*string, backoff + n) if n else string for string, n in zip(labels, numbers, strict=True)]
    # Back-off in the grammar can happen wherever a token can start.
    starts = {path.place[0] for path in paths} | ({_BEFORE_TAG} if WORD_TAG in words else set())
    loops = (f"{state} {state} {backoff} {words['#0']}" for state in sorted(starts))
    arcs = _word_arcs(paths, strings, words, phones.ids[SILENCE], tag)
    _compile(chain(arcs, loops), folder / "L_disambig.fst")


def write_word_lang(
    folder: Path, phones: PhoneSet, entries: Mapping[str, Sequence[Pronunciation]], *, with_unknown: bool
) -> None:
    """Write a lang directory of whole words. <unk> stands for those that a supplied lexicon lacks."""
    paths = [
        lexicon.Path(word, (EDGE, EDGE), variant.phones, variant.probability / variants[0].probability)
        for word, variants in entries.items()
        for variant in variants
    ]
    if with_unknown:
        paths.append(lexicon.Path("<unk>", (EDGE, EDGE), (NOISE,), 1.0))
    write_lang(folder, phones, list(dict.fromkeys(path.symbol for path in paths)), paths, aligning=True)


def _compile(arcs: Iterable[str], target: Path) -> None:
    compile_fst(chain(arcs, [str(EDGE)]), target)


def _positioned(path: lexicon.Path, phones: PhoneSet) -> tuple[int, ...]:
    start, end = path.place
    last = len(path.phones) - 1
    return tuple(
        phones.ids[f"{phone}_{_POSITION[i == 0 and start == EDGE, i == last and end == EDGE]}"]
        for i, phone in enumerate(path.phones)
    )


def _disambiguation(strings: Sequence[tuple[int, ...]]) -> list[int]:
    """A number above 0 for each string that equals or begins another, so that the graph determinises."""
    counts = Counter(strings)
    ordered = sorted(counts)
    prefixes = {a for a, b in pairwise(ordered) if b[: len(a)] == a}
    used = Counter[tuple[int, ...]]()
    numbers = []
    for string in strings:
        used[string] += counts[string] > 1 or string in prefixes
        numbers.append(used[string])
    return numbers


def _word_arcs(
    paths: Sequence[lexicon.Path],
    strings: Sequence[tuple[int, ...]],
    words: dict[str, int],
    silence: int,
    tag: int,
) -> Iterator[str]:
    between = _BEFORE_TAG if WORD_TAG in words else EDGE
    word_ends = [(between, -math.log(1 - SILENCE_PROBABILITY)), (_PAUSE, -math.log(SILENCE_PROBABILITY))]
    yield from (f"{_START} {state} 0 0 {cost:.5f}" for state, cost in word_ends)
    yield f"{_PAUSE} {between} {silence} 0"
    if WORD_TAG in words:
        yield f"{_BEFORE_TAG} {EDGE} {tag} {words[WORD_TAG]}"
    free = _FIRST_FREE
    for path, string in zip(paths, strings, strict=True):
        (state, end), word, cost = path.place, words[path.symbol], -math.log(path.probability)
        for label in string[:-1]:
            yield f"{state} {free} {label} {word} {cost:.5f}" if word else f"{state} {free} {label} 0"
            state, free, word, cost = free, free + 1, 0, 0.0
        for target, extra in word_ends if end == EDGE else [(end, 0.0)]:
            yield f"{state} {target} {string[-1]} {word} {cost + extra:.5f}"

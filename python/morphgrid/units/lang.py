"""A Kaldi lang directory for any unit and marking.

The lexicon FST has a state for each place in a word. Phones take their position from the whole word, and
silence may fall only between words, so every marking gives a word the same phones.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from morphgrid.arrays import Ints, offsets
from morphgrid.files import write_lines
from morphgrid.fst_arrays import ARC, Fst, joined, make_arcs, write_fst
from morphgrid.languages.base import Pronunciation
from morphgrid.units import lexicon
from morphgrid.units.marks import EDGE, WORD_TAG
from morphgrid.units.phone_set import NOISE, SILENCE, PhoneSet

SILENCE_PROBABILITY = 0.3
_START, _PAUSE, _BEFORE_TAG, _FIRST_FREE = 3, 4, 5, 6
_POSITION = {(1, 1): "S", (1, 0): "B", (0, 1): "E", (0, 0): "I"}
"""Kaldi's position suffix, by whether a phone is the first of its word and whether it is the last."""


def word_symbols(symbols: Sequence[str]) -> list[str]:
    """Return the entries of words.txt."""
    return ["<eps>", *symbols, "#0", "<s>", "</s>"]


def write_lang(
    folder: Path, phones: PhoneSet, symbols: Sequence[str], paths: Sequence[lexicon.Path], *, aligning: bool
) -> None:
    """Write a lang directory, with L_disambig.fst for decoding graphs and, if `aligning`, L.fst too."""
    words = {symbol: number for number, symbol in enumerate(word_symbols(symbols))}
    write_lines(folder / "words.txt", (f"{symbol} {number}" for symbol, number in words.items()))
    labels, lengths = _positioned(paths, phones)
    names = np.array(phones.symbols, object)[labels].tolist()
    pronunciations = [" ".join(names[begin:end]) for begin, end in pairwise(offsets(lengths).tolist())]
    del names
    entries = zip(paths, pronunciations, strict=True)
    write_lines(
        folder / "lexiconp.txt",
        (f"{p.symbol} {p.probability:.4g} {pronunciation}" for p, pronunciation in entries),
    )
    if aligning:
        write_fst(folder / "L.fst", _lexicon_fst(paths, labels, lengths, words, phones.ids[SILENCE], 0, 0))

    numbers = _disambiguation(pronunciations)
    del pronunciations, entries
    backoff = len(phones.symbols)
    tag = backoff + int(numbers.max()) + 1
    phones.write(folder, tag - backoff + 1)
    labels = np.insert(labels, np.cumsum(lengths)[numbers > 0], backoff + numbers[numbers > 0])
    fst = _lexicon_fst(paths, labels, lengths + (numbers > 0), words, phones.ids[SILENCE], tag, backoff)
    write_fst(folder / "L_disambig.fst", fst)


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


def _positioned(paths: Sequence[lexicon.Path], phones: PhoneSet) -> tuple[Ints, Ints]:
    """Return the ids of all paths' position-dependent phones end to end, and each path's number of phones."""
    lengths = np.array([len(path.phones) for path in paths])
    if not lengths.all():
        raise ValueError(f"{paths[int(lengths.argmin())].symbol} has a pronunciation without phones")
    plain = {name.removesuffix("_I"): n for n, name in enumerate(phones.symbols) if name.endswith("_I")}
    forms = np.zeros((len(phones.symbols), 2, 2), np.int32)
    for phone, number in plain.items():
        for (is_first, is_last), position in _POSITION.items():
            forms[number, is_first, is_last] = phones.ids[f"{phone}_{position}"]
    numbers = np.fromiter(map(plain.__getitem__, chain.from_iterable(p.phones for p in paths)), np.int32)
    bounds, (are_first, are_last) = offsets(lengths), np.zeros((2, len(numbers)), np.int8)
    are_first[bounds[:-1]], are_last[bounds[1:] - 1] = _places(paths) == EDGE
    return forms[numbers, are_first, are_last], lengths


def _places(paths: Sequence[lexicon.Path]) -> Ints:
    """Return two rows: the state at which each path starts, and that at which it ends."""
    return np.fromiter(chain.from_iterable(path.place for path in paths), np.int32).reshape(-1, 2).T


def _disambiguation(pronunciations: Sequence[str]) -> Ints:
    """Return each pronunciation's disambiguation number: 0, unless it equals another or is its prefix."""
    counts = Counter(pronunciations)
    used = {a: 0 for a, b in pairwise([*sorted(counts), ""]) if counts[a] > 1 or b.startswith(f"{a} ")}
    numbers = np.zeros(len(pronunciations), np.int32)
    for n, pronunciation in enumerate(pronunciations):
        if pronunciation in used:
            numbers[n] = used[pronunciation] = used[pronunciation] + 1
    return numbers


def _lexicon_fst(
    paths: Sequence[lexicon.Path],
    labels: Ints,
    lengths: Ints,
    words: dict[str, int],
    silence: int,
    tag: int,
    backoff: int,
) -> Fst:
    """Return the lexicon FST. `tag` and `backoff` are disambiguation symbols, or 0."""
    (starts, ends), bounds = _places(paths), offsets(lengths)
    firsts, lasts = bounds[:-1], bounds[1:] - 1
    # Each arc but a path's last leads to a new state.
    arcs = make_arcs(labels, 0, 0, np.arange(_FIRST_FREE, _FIRST_FREE + len(labels), dtype=np.int32))
    arcs["target"] -= np.repeat(np.arange(len(paths), dtype=np.int32), lengths)
    sources = arcs["target"] - 1
    sources[firsts], arcs["target"][lasts] = starts, ends
    arcs["olabel"][firsts] = [words[path.symbol] for path in paths]
    arcs["cost"][firsts] = [-math.log(path.probability) for path in paths]

    # A word ends either with a pause or without one, and so does the start of the utterance.
    between = _BEFORE_TAG if WORD_TAG in words else EDGE
    sources, arcs = np.append(sources, np.int32(_START)), np.append(arcs, np.zeros(1, ARC))
    word_ends = np.append(lasts[ends == EDGE], len(labels))
    pauses = arcs[word_ends]
    pauses["target"], pauses["cost"] = _PAUSE, pauses["cost"] - math.log(SILENCE_PROBABILITY)
    arcs["target"][word_ends] = between
    arcs["cost"][word_ends] -= math.log(1 - SILENCE_PROBABILITY)

    others = [(_PAUSE, (silence, 0, 0, between))]
    if WORD_TAG in words:
        others.append((_BEFORE_TAG, (tag, words[WORD_TAG], 0, EDGE)))
    if backoff:  # Back-off in the grammar can happen wherever a token can start.
        places = {*np.unique(starts).tolist(), *(state for state, _ in others[1:])}
        others += [(state, (backoff, words["#0"], 0, state)) for state in sorted(places)]
    rest = np.array([state for state, _ in others]), np.array([arc for _, arc in others], ARC)
    size = _FIRST_FREE + len(labels) - len(paths)
    whole = joined(size, [(sources, arcs), (sources[word_ends], pauses), rest])
    finals = np.full(size, np.inf, np.float32)
    finals[EDGE] = 0
    return Fst(_START, finals, whole.sources, whole.arcs)

"""A lexicon from a corpus's own phone transcriptions, such as ISABASE's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from morphgrid.files import write_lines, write_table
from morphgrid.languages.base import Phones
from morphgrid.lexicons.letter_alignment import Table, align, learn

_PAUSE = re.compile(r"sil|spn?|pau|<\w+>|\[\w{3,}\]", re.IGNORECASE)
_SAMPLE_LETTERS = 20_000

Stretch = tuple[tuple[str, ...], Phones]
"""Consecutive words, and the phones of all of them."""


def write_given_phones(folder: Path, utterances: Mapping[str, tuple[Sequence[str], str]]) -> list[str]:
    """Write text.phones and lexicon.txt from each utterance's words and phones, and return notes."""
    texts, stretches, mismatched = {}, Counter[Stretch](), 0
    for name, (words, written) in utterances.items():
        if not (parts := _split_at_boundaries(written)):
            continue
        texts[name] = phones = tuple(chain(*parts))
        # Far more or fewer phones than letters: they belong to another text, or lack spaces between them.
        if not 0.5 <= len(phones) / len("".join(words)) <= 2:
            mismatched += 1
        elif len(parts) == len(words):
            stretches.update(((word,), part) for word, part in zip(words, parts, strict=True))
        else:
            stretches[tuple(words), phones] += 1
    if not texts:
        return []
    write_table(folder / "text.phones", texts)
    lexicon = _count_pronunciations(stretches)
    entries = (
        f"{word} {count / variants.total():.6f} {' '.join(phones)}"
        for word, variants in sorted(lexicon.items())
        for phones, count in variants.most_common()
    )
    write_lines(folder / "lexicon.txt", entries)
    note = f"{len(texts)} training utterances have phones (text.phones): {len(lexicon)} words (lexicon.txt)"
    return [
        note + f"; in {mismatched}, the phones are too few or too many for the letters" * bool(mismatched)
    ]


def _split_at_boundaries(written: str) -> list[Phones]:
    """Split a phone transcription at the word boundaries | and #, and drop its pauses."""
    parts = (part.split() for part in re.split("[|#]", written))
    return list(filter(None, (tuple(p for p in part if not _PAUSE.fullmatch(p)) for part in parts)))


def _count_pronunciations(stretches: Counter[Stretch]) -> dict[str, Counter[Phones]]:
    """Count each word's pronunciations, aligning letters to phones where word boundaries are not marked."""
    table: Table = {}
    if any(words[1:] for words, _ in stretches):
        pairs = [("".join(words), phones) for words, phones in stretches]
        table = learn(pairs[:: sum(len(letters) for letters, _ in pairs) // _SAMPLE_LETTERS + 1])
    lexicon = defaultdict[str, Counter[Phones]](Counter)
    for (words, phones), count in stretches.items():
        for word, word_phones in zip(words, _divide_among_words(words, phones, table), strict=True):
            if word_phones:
                lexicon[word][word_phones] += count
    return lexicon


def _divide_among_words(words: Sequence[str], phones: Phones, table: Table) -> Iterator[Phones]:
    """Yield the phones of each word, which are those that align to its letters."""
    if len(words) == 1:
        yield phones
        return
    letters = iter(align("".join(words), phones, table))
    for word in words:
        yield tuple(chain(*islice(letters, len(word))))

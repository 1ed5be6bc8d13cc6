"""A user's own segmentation: a table of words and their pieces, or words or text with marks between pieces.

The format is detected from the whole file. Its words are then normalised like those of a text, and keep their
cuts: "Коров@@ а," gives "коров а".
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from pathlib import Path
from statistics import median

import regex
from rapidfuzz.distance import Levenshtein

from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.languages.base import Language
from morphgrid.languages.cleaning import decode
from morphgrid.languages.garbled import judged
from morphgrid.units.morph_dictionary import FIELD, MORPH_TYPES

_LETTERS = regex.compile(r"[\p{L}\p{M}']+")
_GAP = regex.compile(r"(?<=[\p{L}\p{M}])[^\p{L}\p{M}]+(?=[\p{L}\p{M}])")
_AROUND = regex.compile(r"^[^\p{L}\p{M}\d]+|[^\p{L}\p{M}\d]+$")
_TWO_COLUMNS = regex.compile(r"[^\t\d]*\p{L}[^\t\d]*\t[^\t]*\p{L}")
_COMMENT = regex.compile(r"\s*#(?:\s|$)")
_COUNT = regex.compile(r"^\s*\d+\s+")
_TYPE = regex.compile(rf":(?i:{'|'.join(sorted(MORPH_TYPES))})\b|/(?:PRE|STM|SUF|ZZZ)\b")
"""As in a morphological dictionary (при:PREF), or in Morfessor FlatCat's output (при/PRE)."""
_MERGES = regex.compile("^#version:|</w>")

_WORD_MARKS = ("\N{LOWER ONE EIGHTH BLOCK}", "<w>")
_JOINERS = {"@@": 0.0, "##": 0.01, "+": 0.02, "|": 0.02} | dict.fromkeys("/·‧•=~*_-", 0.2)
"""Each mark between pieces, and the share of gaps between letters that must hold it. Plain text has a few."""
_LEAST_SPELLED = 0.3
"""A file is a table if more than this share of its lines has a word and then its pieces.

In a plain list of pieces, such a line occurs only by chance: ма ма.
"""
_LONGEST_MEDIAN = 25
"""If the median line has more letters than this, the lines are sentences and not the pieces of one word."""
_SAMPLE = 20_000
_FORMS = (
    "Give lines of word<TAB>pieces, or words or text as a segmenter wrote them: ко+ро+ва, ко@@ ро@@ ва, "
    "▁ко ро ва. A model or a vocabulary must first be applied to your words."
)


def read_cuts(path: Path, language: Language) -> tuple[dict[str, str], str]:
    """Return each normalised word's pieces with spaces between them, and a description of the format.

    A word's first entry is used, except that an entry that needs no normalising wins over any that does.
    """
    numbered = enumerate(map(_cleaned, read_lines(path, language.encodings)), 1)
    lines = {n: line for n, line in numbered if _LETTERS.search(line) and not _COMMENT.match(line)}
    sample = list(lines.values())[:: len(lines) // _SAMPLE + 1]
    # The encoding is checked on the whole file, since one word's pieces may look garbled: наме кнул.
    list(judged(sample, language, path))
    if any(map(_MERGES.search, sample)):
        raise UserError(f"{path} holds the merges of a BPE model. {_FORMS}")
    form, written = _written_cuts(lines, sample, path)
    cuts = _normalised(dict.fromkeys(written), language)
    if not any(" " in cut for cut in cuts.values()):
        raise UserError(f"{path} cuts no word of this language. {_FORMS}")
    return cuts, form


def _cleaned(line: str) -> str:
    """Return the line in composed letters, without the types of its morphs."""
    line = decode(line, Counter())
    return _TYPE.sub(" ", line) if ":" in line or "/" in line else line


def _written_cuts(lines: Mapping[int, str], sample: Sequence[str], path: Path) -> tuple[str, Iterable[str]]:
    """Return the name of the form, and the pieces of each written word, with spaces between them."""
    spelled = sum(bool(_row(line)[1]) for line in sample)
    columns = sum(bool(_TWO_COLUMNS.match(line)) for line in sample)
    if spelled > _LEAST_SPELLED * len(sample) or 2 * columns > len(sample):
        return "a table of words and their pieces", _table(lines, path)
    for mark in _WORD_MARKS:
        if 2 * sum(mark in line for line in sample) > len(sample):
            words = (word for line in lines.values() for word in line.split(mark)[1:])
            return f"text with {mark} before each word", map(str.strip, words)
    gaps = Counter(chain.from_iterable(map(_GAP.findall, sample)))
    for mark, share in _JOINERS.items():
        if sum(count for gap, count in gaps.items() if mark in gap) > share * gaps.total():
            return f"pieces joined by {mark}", _joined(lines.values(), mark)
    if sample and median(len("".join(_LETTERS.findall(line))) for line in sample) > _LONGEST_MEDIAN:
        raise UserError(f"{path} has sentences, and no marks that show where their words end. {_FORMS}")
    fields = (FIELD.findall(_COUNT.sub("", line)) for line in lines.values())
    return "the pieces of one word on each line", map(" ".join, fields)


def _row(line: str) -> tuple[str, list[str]]:
    """Return a line's word and its pieces. If no pieces spell a word, return the first field and none.

    The word may come first, and then columns after its pieces are ignored. Or it may come last.
    """
    lettered = (field for field in FIELD.findall(line) if field.isalpha() or _LETTERS.search(field))
    fields = [field if field.isalpha() else _AROUND.sub("", field) for field in lettered]
    word, pieces = fields[0], _LETTERS.findall(" ".join(fields[1:]))
    for number, spelling in enumerate(accumulate(pieces), 1):
        if len(spelling) >= len(word):
            if _folded(spelling) == _folded(word):
                return word, pieces[:number]
            break
    pieces = _LETTERS.findall(" ".join(fields[:-1]))
    return (fields[-1], pieces) if pieces and _folded("".join(pieces)) == _folded(fields[-1]) else (word, [])


def _folded(word: str) -> str:
    return word.upper().casefold()


def _table(lines: Mapping[int, str], path: Path) -> Iterator[str]:
    """Yield the pieces in each row of a table. Headings and words with a hyphen or a digit are skipped."""
    has_begun = False
    for number, line in lines.items():
        word, pieces = _row(line)
        if pieces:
            has_begun = True
            yield " ".join(pieces)
        elif has_begun and _LETTERS.fullmatch(word):
            raise UserError(f"{path}:{number}: the pieces do not spell '{word}'. Give word<TAB>pieces.")


def _joined(lines: Iterable[str], mark: str) -> Iterator[str]:
    """Yield the pieces of each word, which `mark` joins with or without spaces: ко+ ро +ва, ко + ро + ва."""
    joint = regex.compile(rf" *{regex.escape(mark)}(?: *{regex.escape(mark)})? *")
    for line in lines:
        for word in FIELD.findall(joint.sub("\0", line)):
            yield word.replace("\0", " ")


def _normalised(written: Iterable[str], language: Language) -> dict[str, str]:
    """Return the cut of each normalised word, given the cuts of the words as they were written."""
    cuts, others = dict[str, str](), dict[str, None]()
    for pieces in map(str.split, written):
        word = "".join(pieces)
        if word.isalpha() and word == language.plain(word.lower()):
            cuts.setdefault(word, " ".join(pieces))
        elif not any(map(str.isdigit, word)):
            others[_AROUND.sub("", " ".join(pieces))] = None
    for pieces in map(str.split, others):
        if "".join(pieces).lower() not in cuts:
            for cut in _normalised_cuts(pieces, language):
                cuts.setdefault(cut.replace(" ", ""), cut)
    return cuts


def _normalised_cuts(pieces: Sequence[str], language: Language) -> list[str]:
    """Return the cuts of the plain words that some pieces spell: Кто - ниб удь gives кто and ниб удь."""
    plain = language.plain("\n".join(chain.from_iterable(language.sentences("".join(pieces), Counter()))))
    lowered = [language.plain(piece.lower()) for piece in pieces]
    ends, characters = set(accumulate(map(len, lowered))), list[str]()
    for block in Levenshtein.opcodes("".join(lowered), plain):
        if block.tag == "insert":  # An abbreviation was expanded, so the cuts no longer apply.
            return []
        kept = list(plain[block.dest_start : block.dest_end]) or [""] * (block.src_end - block.src_start)
        characters += (" " * (at in ends) + character for at, character in enumerate(kept, block.src_start))
    return [" ".join(cut.split()) for cut in "".join(characters).split("\n") if cut.strip()]

"""A user's own segmentation: a table of words and their pieces, or words or text with marks between pieces.

The form is told from the whole file. Its words are then normalised as those of a text are, and keep their
cuts: Коров@@ а, gives коров а.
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
"""Each mark between pieces, and the share of the gaps between letters that it must exceed: text has some."""
_LEAST_SPELLED = 0.3
"""In a table, at least this share of lines has a word and then its pieces. In a list, only ма ма does."""
_LONGEST_MEDIAN = 25
"""Lines of more letters than this are sentences, and not the pieces of one word each."""
_SAMPLE = 20_000
_FORMS = (
    "Give lines of word<TAB>pieces, or words or text as a segmenter wrote them: ко+ро+ва, ко@@ ро@@ ва, "
    "▁ко ро ва. A model or a vocabulary must first be applied to your words."
)


def read_cuts(path: Path, language: Language) -> tuple[dict[str, str], str]:
    """Return each plain word's pieces with spaces between them, and the name of the form that the file has.

    A word's first entry counts, but one that needs no normalising goes before any that does.
    """
    numbered = enumerate(map(_cleaned, read_lines(path, language.encodings)), 1)
    lines = {n: line for n, line in numbered if _LETTERS.search(line) and not _COMMENT.match(line)}
    sample = list(lines.values())[:: len(lines) // _SAMPLE + 1]
    # Only the whole file is judged, since the pieces of one word may look garbled by chance: наме кнул.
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
    """Return a line's word and its pieces, or its first field and none if they do not spell it.

    The pieces follow the word, and further columns are ignored, or else they fill the line before it.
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
    """Headings are passed over, and so is a word with a hyphen or digit, which no segmenter is given."""
    has_begun = False
    for number, line in lines.items():
        word, pieces = _row(line)
        if pieces:
            has_begun = True
            yield " ".join(pieces)
        elif has_begun and _LETTERS.fullmatch(word):
            raise UserError(f"{path}:{number}: the pieces do not spell '{word}'. Give word<TAB>pieces.")


def _joined(lines: Iterable[str], mark: str) -> Iterator[str]:
    """The mark may end a piece, start the next, do both or stand alone: ко+ ро +ва, 12 ко + ро + ва."""
    joint = regex.compile(rf" *{regex.escape(mark)}(?: *{regex.escape(mark)})? *")
    for line in lines:
        for word in FIELD.findall(joint.sub("\0", line)):
            yield word.replace("\0", " ")


def _normalised(written: Iterable[str], language: Language) -> dict[str, str]:
    cuts, others = dict[str, str](), dict[str, None]()
    for pieces in map(str.split, written):
        word = "".join(pieces)
        if word.isalpha() and word == language.plain(word.lower()):
            cuts.setdefault(word, " ".join(pieces))
        elif not any(map(str.isdigit, word)):
            others[_AROUND.sub("", " ".join(pieces))] = None
    for pieces in map(str.split, others):
        if "".join(pieces).lower() not in cuts:
            for cut in _carried_over(pieces, language):
                cuts.setdefault(cut.replace(" ", ""), cut)
    return cuts


def _carried_over(pieces: Sequence[str], language: Language) -> list[str]:
    """Return the cuts of the plain words that some pieces spell: Кто - ниб удь gives кто and ниб удь."""
    plain = language.plain("\n".join(chain.from_iterable(language.sentences("".join(pieces), Counter()))))
    lowered = [language.plain(piece.lower()) for piece in pieces]
    ends, signs = set(accumulate(map(len, lowered))), list[str]()
    for block in Levenshtein.opcodes("".join(lowered), plain):
        if block.tag == "insert":  # An abbreviation was written out, so the pieces are not its.
            return []
        kept = list(plain[block.dest_start : block.dest_end]) or [""] * (block.src_end - block.src_start)
        signs += (" " * (at in ends) + sign for at, sign in enumerate(kept, block.src_start))
    return [" ".join(cut.split()) for cut in "".join(signs).split("\n") if cut.strip()]

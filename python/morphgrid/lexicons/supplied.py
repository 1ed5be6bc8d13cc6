"""A user's lexicon in Kaldi's form (a word, perhaps a probability, then its phones) or GlobalPhone's."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

from morphgrid.corpora.speech_formats.columns import MOST_TITLE_LINES
from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.languages.base import Language
from morphgrid.languages.garbled import refuse_garbled
from morphgrid.lexicons.globalphone import parse_entry

Lexicon = dict[str, dict[tuple[str, ...], float]]

_VARIANT_NUMBER = re.compile(r"\(\d+\)$")
_NUMBER = re.compile(r"-?(\d+|\d*[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_SPREADSHEET_ROW = re.compile(r'\s*(?:"[^"]+"([\t;,])|[^\s;,"]+([;,])(?=\S))')
_NOT_A_WORD = re.compile(r"[<\[!{+#;].*")  # <unk>, [noise], !SIL
_RESERVED_PHONE = re.compile(r"sil|spn|<eps>|#.*")
_HEADER = re.compile(
    r"(?:(?:head)?words?|слово|słowo|wyraz) .*(?:phone|pronunc|transcri|фонем|транскри|произн|fonem|wymow).*",
    re.IGNORECASE,
)
_LISTED = 20


def read_lexicon(path: Path, language: Language) -> tuple[Lexicon, list[str]]:
    """Read a lexicon into pronunciations by plain word, and list the headwords that were left out."""
    lexicon: Lexicon = defaultdict(dict)
    left_out, errors, lines = [], [], list(read_lines(path, language.encodings))
    refuse_garbled({n: "".join(_fields(line)[:1]) for n, line in enumerate(lines, 1)}, language, path)
    start = _header_lines(lines)
    if _has_letter_columns(lines[start:]):
        lines = [line.replace("\t", " ") for line in lines]
    weighted = _has_weights(map(_fields, lines[start:]))
    for number, line in enumerate(lines[start:], start + 1):
        try:
            if not (entry := _entry(line, language, weighted)):
                continue
            headword, phones, probability = entry
            if not phones or (word := _plain_word(_VARIANT_NUMBER.sub("", headword), language)) is None:
                left_out.append(headword)
            elif reserved := next(filter(_RESERVED_PHONE.fullmatch, phones), None):
                raise UserError(f"the phone name '{reserved}' is reserved. Rename it.")
            else:
                lexicon[word][tuple(phones)] = probability
        except UserError as error:
            errors.append(f"{path}:{number}: {error}")
    if errors:
        more = [f"{path}: {len(errors) - _LISTED:,} more lines are wrong."] if errors[_LISTED:] else []
        raise UserError("\n".join(errors[:_LISTED] + more))
    if not lexicon:
        raise UserError(f"{path}: no entry is a word of the language '{language.code}'.")
    return dict(sorted(lexicon.items())), left_out


def _header_lines(lines: Sequence[str]) -> int:
    """Return the number of lines that a table's title and headings take up."""
    rows = enumerate(map(_fields, lines[:MOST_TITLE_LINES]), 1)
    return next((number for number, fields in rows if _HEADER.fullmatch(" ".join(fields))), 0)


def _has_letter_columns(lines: Sequence[str]) -> bool:
    """Return whether the lines have a column for each letter's phones, as a run's lexicon.tsv does."""
    rows = [line.split("\t") for line in lines if line.strip()]
    fitting = [row for row in rows if len(row) == 2 + len(row[0]) and _NUMBER.fullmatch(row[1])]
    return 2 * len(fitting) > len(rows)


def _fields(line: str) -> list[str]:
    return [field for cell in _cells(line) for field in cell]


def _cells(line: str) -> list[list[str]]:
    """Split a line into its columns, and each column at its spaces, dropping a trailing comment.

    Quotation marks are read as a spreadsheet's quoting only if the line starts like a spreadsheet's row,
    because in SAMPA a quotation mark means stress.
    """
    if row := _SPREADSHEET_ROW.match(line):
        try:
            line = "\t".join(next(csv.reader([line.strip()], delimiter=row[1] or row[2])))
        except csv.Error:
            return [[line]]
    return [cell.split() for cell in re.split(r"\s#\s", line)[0].split("\t") if cell.strip()]


def _has_weights(rows: Iterable[list[str]]) -> bool:
    """Return whether a whole number after a headword is a weight. Otherwise it is a phone: 1 is SAMPA's ы."""
    votes = [bool(_NUMBER.fullmatch(row[1])) and not row[-1].isdigit() for row in rows if row[1:]]
    return 2 * sum(votes) > len(votes)


def _entry(line: str, language: Language, weighted: bool) -> tuple[str, list[str], float] | None:
    """Return a line's headword, phones and probability, or None for an empty line. Noise has no phones."""
    if entry := parse_entry(line, language.code.upper()):
        return entry[0], entry[1] if entry[2] else [], 1.0
    if "{{" in line:
        raise UserError("expected a word and its phones, each in braces.")
    if not (fields := _fields(line)):
        return None
    if any(cell[1:] and not _NUMBER.fullmatch(cell[-1]) for cell in _cells(line)[1:-1]):
        raise UserError("a column follows the phones. Remove it, or give each pronunciation a line.")
    headword, *phones = fields
    # Kaldi's lexiconp_silprob.txt and the Montreal Forced Aligner add three figures about silence.
    numbers: list[float] = []
    while phones and _NUMBER.fullmatch(phones[0]) and (not phones[0].isdigit() or (weighted and not numbers)):
        numbers.append(float(phones.pop(0).replace(",", ".")))
    probability = numbers[0] if numbers else 1.0
    if not (phones and 0 < probability < 1e100) and not _NOT_A_WORD.fullmatch(headword):
        raise UserError("expected a word, perhaps a probability above 0, and phones.")
    return headword, phones, probability


def _plain_word(headword: str, language: Language) -> str | None:
    """Return the headword as a plain word, or None if it is not exactly one word of the language."""
    if _NOT_A_WORD.fullmatch(headword) or any(map(str.isdigit, headword)):
        return None
    try:
        words = language.transcript(headword)
    except UserError:
        return None
    if language.alphabet and set(language.plain("".join(words))) - set(language.alphabet):
        return None
    # An abbreviation's phones may be those of its letters, and not of the word that it is read as.
    if len(words) != 1 or len(word := language.plain(words[0])) > len(normalize("NFC", headword.lower())):
        return None
    return None if language.is_overlong(word) else word

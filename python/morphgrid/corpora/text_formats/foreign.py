"""Recognising and refusing the formats that are not read as text."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from morphgrid.corpora.text_formats.reading import NotProseError

_CONVERT = "Convert it to plain text"
_PANDOC = "Convert it with `pandoc --to plain`"
_TEXT_ALONE = "Save only its text, as a plain text file"

# Each row has a pattern, the kind of file, and advice for the user. These patterns match a file's first
# bytes.
_BINARY = [
    (rb"%PDF-", "a PDF file", "Convert it with pdftotext"),
    (rb"PK\x03\x04.{26,99}application/epub", "an EPUB book", _PANDOC),
    (rb"PK\x03\x04.{26,99}application/vnd.oasis", "an OpenDocument file", _PANDOC),
    (rb"PK\x03\x04.*word/", "a DOCX file", _PANDOC),
    (rb"PK\x03\x04.*xl/", "an XLSX workbook", "Save it as CSV"),
    (rb"PK\x03\x04", "a zip archive", "Rename it to end in .zip"),
    (rb"\xd0\xcf\x11\xe0", "a DOC or XLS file", "Save it as plain text"),
    (rb"AT&TFORM", "a DjVu book", "Convert it with djvutxt"),
    (rb".{60}BOOKMOBI", "a MOBI book", _CONVERT),
    (rb"PAR1\x15", "a Parquet table", "Save it as JSON lines"),
    (rb"SQLite format", "an SQLite database", "Save its text as CSV"),
    (rb"\x1f\x8b", "a gzip file", "Rename it to end in .gz"),
    (rb"BZh\d1AY", "a bzip2 file", "Rename it to end in .bz2"),
    (rb"\xfd7zXZ", "an xz file", "Rename it to end in .xz"),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard file", "Rename it to end in .zst"),
    (rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]", "a 7z, RAR or tar archive", "Unpack it"),
    (rb"RIFF....WAVE|fLaC\0|OggS\0|ID3[\2-\4]", "a recording", "Give a text file"),
    (rb"\x89PNG|\xff\xd8\xff", "a picture", "Give a text file"),
]
# These patterns match somewhere near the start of the text.
_TEXTUAL = [
    (r"\A\s*\{\\rtf", "an RTF file", _PANDOC),
    (r"(?i)\A\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b", "HTML", _PANDOC),
    (r"\A\s*<mediawiki", "a MediaWiki dump", "Extract its text with WikiExtractor"),
    (r"^\\documentclass[\[{]|\A\s*\\(?:begin|section|chapter)\{", "LaTeX", _PANDOC),
    (r"\A%!PS", "PostScript", _CONVERT),
    (r"^\\data\\\s+ngram\s", "an ARPA language model", "Give it as an LM's `arpa`"),
    (r"\A\s*WEBVTT", "WebVTT subtitles", _TEXT_ALONE),
    (r"^\d+:\d\d:\d\d[,.]\d+ *--> *\d+:\d\d", "SRT subtitles", _TEXT_ALONE),
    (r"\A\s*\[Script Info\]", "ASS subtitles", _TEXT_ALONE),
    (r"\A\s*(?:\{\d+\}\{\d+\}|\[\d+\]\[\d+\]|\d:\d\d:\d\d\.\d+,\d:\d\d)", "subtitles", _TEXT_ALONE),
    (r'\A\s*File type = "ooTextFile', "a Praat TextGrid", _TEXT_ALONE),
    (r"\A\s*#!MLF!#", "an HTK label file", _TEXT_ALONE),
    (r"\A\s*@(?:UTF8|Begin)\s", "a CHAT transcript", _TEXT_ALONE),
    (r'^msgid ".*"\n(?:".*"\n)*msgstr', "a gettext catalogue", _TEXT_ALONE),
    (
        r"\A(?:\s|(?:--|/\*|SET |DROP ).*\n)*(?:INSERT INTO|CREATE TABLE) ",
        "an SQL dump",
        "Save its text as CSV",
    ),
    (r"(?i)\A(?:[\w-]+: .*\n)*MIME-Version: 1", "mail or a saved web page", _TEXT_ALONE),
]
# These patterns match most lines of the text.
_LINES = [
    (r"\S+ +[A-Z\d] +(?:\S+ +)?[\d.]+ +\d+\.\d+ +\S|;;", "a CTM or STM transcript", _TEXT_ALONE),
    (r"\[?(?:\d+:)?\d\d:\d\d(?:(?:[.,]\d+)?\]|[.,]\d+ *-->|:\d\d:\S)", "subtitles", _TEXT_ALONE),
    (r"\d+ \d{4,} [^\W\d]", "a TIMIT or HTK transcript", _TEXT_ALONE),
    (r".*(?<!</s>) \([A-Za-z][\w/-]*[_-][\w-]*\d\)\s*$", "a TRN transcript", _TEXT_ALONE),
    (r"__label__", "fastText's labelled text", _TEXT_ALONE),
    (r"(?:- |  +)[a-z_]+:(?: |$)", "YAML", "Save it as JSON"),
    (r'\( *\S+ +".*" *\)\s*$', "a list of Festival prompts", _TEXT_ALONE),
    (r"(?i)\s*<(?:p|div|li|h[1-6]|t[dr])[\s>]|.*<(?:/p|br ?/?|/div)>\s*$", "HTML", _PANDOC),
    (r'\[(?:\d+, *".*|".*", *\d+)\]\s*$', "JSON rows without names", 'Save each as {"text": ...}'),
    (r"\s*\{'\w+': ", "a list of Python dictionaries", "Save it as JSON lines"),
]

_COUNTED = [
    re.compile(r"\s*(?P<words>[^\W\d]\S*(?: \S+){0,4}?)[ ,;\t]+(?P<count>\d{1,15})\s*"),
    re.compile(r"\s*(?P<count>\d{1,15})[ ,;\t]+(?P<words>[^\W\d][\w'-]*(?: [\w'-]+)?)\s*"),
]
# Headings and emphasis do no harm, but code, addresses and tables would become words.
_MARKDOWN = re.compile(r"^```|\]\([^\s()]*[/.#][^\s()]*\)|^\|? *:?-{3,}:? *\|")


def refuse_binary(opening: bytes, path: Path) -> None:
    """Refuse a file that begins as a binary format does."""
    for pattern, kind, advice in _BINARY:
        if re.match(pattern, opening, re.DOTALL):
            raise NotProseError(path, kind, advice)


def refuse_markup(opening: str, path: Path) -> None:
    """Refuse a text whose first lines name another format."""
    for pattern, kind, advice in _TEXTUAL:
        if re.search(pattern, opening, re.MULTILINE):
            raise NotProseError(path, kind, advice)


def refuse_records(sample: Sequence[str], path: Path) -> None:
    """Refuse a text if most of its first lines are those of another format."""
    lines = [line for line in sample if line.strip()][:50]
    for pattern, kind, advice in _LINES:
        if sum(bool(re.match(pattern, line)) for line in lines) > len(lines) / 2:
            raise NotProseError(path, kind, advice)
    if any(_is_frequency_list(pattern, sample) for pattern in _COUNTED):
        raise NotProseError(path, "a list of words with their counts", "Give the text that was counted")


def refuse_markdown(sample: Sequence[str], path: Path) -> None:
    """Refuse a text with Markdown's code, links or tables, if it also has # headings or is named .md."""
    named = {".md", ".markdown"}.intersection(path.suffixes)
    if (named or any(re.match("#{1,6} ", line) for line in sample)) and any(map(_MARKDOWN.search, sample)):
        raise NotProseError(path, "Markdown", _PANDOC)


def _is_frequency_list(pattern: re.Pattern[str], sample: Sequence[str]) -> bool:
    """Return whether the lines are distinct entries with counts.

    They must be sorted by falling count, or else be 20 or more single words.
    """
    lines = [line for line in sample if line.strip()]
    found = [match for line in lines if (match := pattern.fullmatch(line[:200]))]
    entries = {match["words"] for match in found}
    if len(entries) < max(4, 0.8 * len(lines)):
        return False
    steps = [int(b["count"]) - int(a["count"]) for a, b in pairwise(found)]
    single = not any(" " in entry for entry in entries)
    return min(steps) < -1 and (max(steps) <= 0 or (single and len(entries) >= 20))

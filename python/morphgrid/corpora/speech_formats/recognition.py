"""Recognising whether a transcript is plain text, has times, or is in a format that is not supported."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from morphgrid.corpora.speech_formats.times import TIME, parse_time
from morphgrid.errors import UserError
from morphgrid.languages.word_lists import by_word

LABEL = re.compile(rf"\s*\[?({TIME})(?:\s*(?:-->|[-–])\s*|\s+)({TIME})(?:\]\s*|\s+|$)(.*)")
"""A line of TIMIT, HTK or Audacity: a start, an end and the words. Whisper prints [start --> end] words."""

TEXTGRID, ELAN, VTT, SUBTITLES = "a TextGrid", "an ELAN file", "WebVTT", "subtitles"
_TIMED = {
    TEXTGRID: r'\A\s*(?:File type = )?"ooTextFile[^"]*"\s*(?:Object class = )?"TextGrid"',
    ELAN: r"<ANNOTATION_DOCUMENT\b",
    VTT: r"\A\s*WEBVTT",
    SUBTITLES: r"^\s*\d+:\d\d:\d\d[,.]\d+\s*-->\s*\d+:\d\d:\d\d[,.]\d+(?: +X1:.*)?\s*$|\A\s*\[Script Info\]",
}
_FOREIGN = {
    "another of Praat's files": r'\A\s*(?:File type = )?"?(?:oo(?:Text|Binary)File|Praat chronological)',
    "Transcriber's TRS": r"<Trans\b",
    "EXMARaLDA": r"<basic-transcription\b",
    "XML or HTML": r"\A\s*<(?:\?xml|!doctype)|\A\s*<(\w\w+)[ >](?s:.*)</\1>\s*\Z",
    "CHAT": r"^@(?:UTF8|Begin|Participants)|^\*[A-Z]{2,7}:\t",
    "Toolbox": r"^\\(?:_sh|ref|tx) ",
    "RTF": r"\A\{\\rtf",
    "JSON": r'\A\s*(?:\[\s*)?\{\s*["\']',
    "HTK's MLF": r"\A#!MLF!#",
    "RTTM": r"^SPEAKER \S+ \d+ \d",
    "CTM or STM": r"\A(?:;;.*\n)*\S+[ \t]+\w[ \t]+(?:\S+[ \t]+)?\d+\.\d+[ \t]+\d+\.\d+[ \t]",
    "ESPS labels": r"^#\s*\n\s*\d+\.\d+\s+\d+\s",
    "a file of fields (format `sidecar`)": r"(?i)^[ \t]*(?:text|speaker|transcript(?:ion)?|текст|диктор)"
    r"[ \t]*[:=]",
    "a dialogue with names": r"\A\s*(?:[^\W\d][\w.]{0,20}(?: \w{1,20})?:[ \t].*\n\s*){2}\S+(?: \S+)?:[ \t]",
    "a table": r'\A(?:.*\n)?"?\d+(?:\.\d+)?"?([;,\t])"?\d+(?:\.\d+)?"?\1"?[^\s\d]|'
    r'(?i:^"?start"?[;,\t]"?end)',
    "text with time stamps": r"-->|[\[(<]\d+:\d\d(?::\d\d)?(?:[.,]\d+)?[\])>]|^\s*\d+:\d\d:\d\d"
    r"|^\s*\d+:\d\d\s*\n.|(?:^|\t)\d+[.,]\d+\t|^\s*\d+\.\d+ +\d+\.\d+ ",
}
_FOREIGN_SUFFIXES = {
    "Transcriber's TRS": "trs",
    "EXMARaLDA": "exb exs",
    "FOLKER": "flk fln",
    "CHAT": "cha",
    "CTM": "ctm",
    "RTTM": "rttm",
    "HTK's MLF": "mlf",
    "BAS Partitur": "par",
    "TIMIT's phone labels": "phn",
    "XML": "xml flextext",
    "JSON": "json",
    "a word processor's document": "doc docx odt rtf pdf",
    "a workbook other than .xlsx": "xls ods numbers",
    "Hugging Face's Arrow (write it with `to_parquet`)": "arrow",
    "an archive (unpack it)": "zip tar tgz 7z rar deb",
    "headerless telephone audio (convert it to WAV)": "g729 ulaw alaw sln raw pcm",
}
_BY_SUFFIX = by_word(*_FOREIGN_SUFFIXES.items())
_OPENING = 4000


def timed_kind(content: str) -> str | None:
    """Return the kind of timed transcript that the content is, or None if it is not clearly one."""
    for kind, sign in _TIMED.items():
        if re.search(sign, content[:_OPENING], re.MULTILINE):
            return kind
    labels = label_lines(content)
    # A single line such as "1500 2000 рублей" may be what was said.
    is_sure = len(labels) > 1 or any(
        parse_time(m[1]) == 0 or re.search(r"\t|-->|\.\d\d\d", m[0]) for m in labels
    )
    return "a list of times" if is_sure else None


def label_lines(content: str) -> list[re.Match[str]]:
    """Parse the file's lines as `LABEL`s. Return [] unless every line has a start and an end."""
    labels = []
    for line in content.split("\n"):
        if line.strip() and not line.startswith("\\\t"):
            if not (match := LABEL.fullmatch(line)) or parse_time(match[1]) > parse_time(match[2]):
                return []
            labels.append(match)
    # "1 2 5 7" is a string of digits that was read aloud.
    are_digits = all(re.fullmatch(r"[\d ]+", match[0]) for match in labels)
    return [] if are_digits or (len(labels) == 1 and _is_a_quantity(labels[0])) else labels


def _is_a_quantity(label: re.Match[str]) -> bool:
    """Return whether the line opens with spoken numbers, as in "1-2 раза" or "1941 1945 годы".

    Times in samples or milliseconds would be further apart.
    """
    start, end = parse_time(label[1]), parse_time(label[2])
    is_plain = re.match(r" *\d+(?:,\d\d?)?[ –-]+\d+(?:,\d\d?)? ", label[0])
    return bool(is_plain) and start > 0 and end - start < 100


def foreign_kind(content: str) -> str | None:
    """Return the likely name of the file's format, if it is one that is not read as a transcript."""
    ends = content if len(content) < 2 * _OPENING else f"{content[:_OPENING]}\n{content[-_OPENING:]}"
    if found := next((name for name, sign in _FOREIGN.items() if re.search(sign, ends, re.MULTILINE)), None):
        return found
    labels = (LABEL.fullmatch(line) for line in ends.split("\n") if not re.fullmatch(r"[\d ]+", line))
    is_listed = sum(parse_time(label[1]) <= parse_time(label[2]) for label in labels if label) > 1
    return "a damaged list of times" if is_listed else None


def prose(content: str) -> str:
    """Return the text of a plain transcript on one line. Any other format is refused by its likely name."""
    if kind := foreign_kind(content):
        raise UserError(f"its transcript is not plain text: it looks like {kind}")
    return " ".join(content.split())


def foreign_files(paths: Iterable[Path]) -> list[str]:
    """Name the unsupported formats that these files seem to have, commonest first, each by an example."""
    counts, examples = Counter[str](), dict[str, str]()
    for path in paths:
        suffix = re.sub(r"\.(gz|xz|bz2|zst)$", "", path.name.lower()).rpartition(".")[2]
        if name := _BY_SUFFIX.get(suffix):
            counts[name] += 1
            examples.setdefault(name, path.name)
    # Most corpora have some JSON or XML files, so name those only if there is nothing else.
    names = [name for name, _ in counts.most_common() if name not in ("JSON", "XML")] or list(counts)
    return [f"{examples[name]} looks like {name}" for name in names]

"""Rejoining hard-wrapped paragraphs, while leaving verse and lists of sentences as separate lines.

A wrapping program breaks a line only where the next word would not fit. So the lines of wrapped prose are
full, and most of them stop in mid-sentence, at no punctuation, before a word in lower case.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from statistics import median_low
from typing import NamedTuple

from morphgrid.corpora.text_formats.hyphens import HYPHENS, Dictionary, halves

# Lines are judged in stretches, since one file may be joined from texts that are laid out differently.
_STRETCH = 200
_NARROWEST, _WIDEST = 18, 260
_WIDER_THAN_VERSE = 48
_MANY = 8
"""This many line breaks are enough to measure the width exactly."""
_OVERFULL = 1.25
_RAGGED = 0.75
"""The share of the width at which a line is full, in proportional type or text wrapped by hand."""
_LONGEST_PARAGRAPH = 1000
"""The most lines in a paragraph. It limits the memory used for a text that marks no paragraphs."""

_CLOSED = re.compile(r"[.!?…][\"'»”’)\]]*$")
_SENTENCE_END = re.compile(r"[.!?…][\"'»”’)\]]*(?:\s\W{0,9}(\w)|$)")

_INNER_END = re.compile(r"\w\w\w[.!?…][\"'»”’)\]]*[^\S\n]")
_PAUSES = ",;:—–"


class _Layout(NamedTuple):
    measure: Callable[[str], int]
    width: int
    least: float
    """A line is full if the next word would take it past this."""
    indent: int

    def wraps(self, line: str, following: str) -> bool:
        """Return whether the break between the two lines is there only because the first was full."""
        if max(self.measure(line), self.measure(following)) > self.width * _OVERFULL:
            return False
        if _runs_on(line, following):
            return _length_with_next_word(line, following, self.measure) > self.width * _RAGGED
        return (
            _indent(following) <= self.indent
            and _length_with_next_word(line, following, self.measure) > self.least
        )


def unwrap(lines: Iterable[str], knows: Dictionary) -> Iterator[str]:
    """Join lines into paragraphs. Those that were wrapped keep their line breaks, for `hyphens.mend`."""
    paragraph: list[str] = []
    previous = ""
    for stretch, layout in map(_with_layout, _stretches(lines)):
        for line in stretch:
            wraps = previous and line and layout and layout.wraps(previous, line)
            goes_on = wraps or (previous and line and _breaks_word(previous, line, knows))
            is_full = len(paragraph) > _LONGEST_PARAGRAPH and _CLOSED.search(previous)
            if paragraph and (not goes_on or is_full):
                yield "\n".join(paragraph)
                paragraph = []
            if line:
                paragraph.append(line.lstrip() if paragraph else line)
            previous = line
    if paragraph:
        yield "\n".join(paragraph)


def _stretches(lines: Iterable[str]) -> Iterator[list[str]]:
    """Yield the lines in stretches. Leftover lines join the last one, so that none is too short to judge."""
    rest = map(str.rstrip, lines)
    stretch = list(islice(rest, _STRETCH))
    while len(ahead := list(islice(rest, _STRETCH))) == _STRETCH:
        yield stretch
        stretch = ahead
    if stretch:
        yield stretch + ahead


def _with_layout(stretch: list[str]) -> tuple[list[str], _Layout | None]:
    """Return the lines and their layout. Blank lines are dropped from double-spaced wrapped text."""
    if any(a and b for a, b in pairwise(stretch)):
        return stretch, _layout(stretch)
    single = [line for before, line in pairwise(["", *stretch]) if line or not before]
    layout = _layout(single) if len(single) > 5 else None
    return single if layout else stretch, layout


def _breaks_word(line: str, following: str, knows: Dictionary) -> bool:
    """Return whether a word is hyphenated across the two lines.

    A final hyphen is not enough: in a transcript, a line may end in an unfinished word, as in я хоте-.
    """
    if line[-1] not in HYPHENS or not (parts := halves(line, following := following.lstrip())):
        return False
    if line[-1] in HYPHENS[2:] or knows("".join(parts)) or knows("-".join(parts)):
        return True
    is_bare = line.islower() and re.fullmatch(r"[\w\s'-]+", line + following)
    return not following[0].isupper() and not is_bare


def _layout(lines: Sequence[str]) -> _Layout | None:
    """Return how the lines were wrapped, or None if they were not."""
    pairs = [(a, b) for a, b in pairwise(lines) if a and b]
    breaks = [(a, b) for a, b in pairs if len(a) <= _WIDEST and _runs_on(a, b)]
    if not breaks:
        return None
    many, text = len(breaks) >= _MANY, "\n".join(lines)
    ends = sum(not letter.islower() for letter in _SENTENCE_END.findall(text))
    punctuated = ends * 15 >= len(breaks) and not text.islower()
    wide = median_low(len(a) for a, _ in breaks) >= _WIDER_THAN_VERSE
    # A sentence of prose ends anywhere in a line. Most lines of verse end at a pause, but few of prose.
    flowing = len(_INNER_END.findall(text)) > sum(bool(_CLOSED.search(a[-6:])) for a, _ in pairs) + 1
    pauses = sum(a[-1] in _PAUSES for a, _ in breaks) / len(breaks)
    indent = median_low(_indent(b) for _, b in breaks)
    ragged = None
    for measure in (len, _bytes):
        width = sorted(measure(a) for a, _ in breaks)[len(breaks) * 19 // 20]
        full = [a for a, b in pairs if _length_with_next_word(a, b, measure) > width * _RAGGED]
        # Few lines run on in verse that begins them with capitals, or in prose that is not wrapped.
        unclosed = sum(measure(a) <= width * _OVERFULL and not _CLOSED.search(a[-6:]) for a in full)
        fewest = max(unclosed / (4 if wide else 2), min(len(full) / 4, 3 * _MANY))
        if width < _NARROWEST or len(breaks) < fewest:
            continue
        reaches = [_length_with_next_word(a, b, measure) for a, b in breaks]
        exact = sum(reach > width for reach in reaches) >= 0.9 * len(breaks)
        roughly = sum(reach > width * _RAGGED for reach in reaches) >= 0.8 * len(breaks)
        if not punctuated:
            if exact and many and wide and "\n\n" in text.strip():
                return _Layout(measure, width, width, indent)
            continue
        # A paragraph's last line is most often short, and a stanza's is not.
        tapering = measure(text.rstrip().rpartition("\n")[2]) < width * _RAGGED
        if exact and (wide or flowing or (pauses < 0.4 if many else tapering or not pauses)):
            return _Layout(measure, width, width if many else width * _RAGGED, indent)
        if roughly and (wide + flowing + (pauses < 0.4) >= 2 or (pauses < 0.3 and len(breaks) >= 3 * _MANY)):
            ragged = ragged or _Layout(measure, width, width * 0.85, indent)
    return ragged


def _runs_on(line: str, following: str) -> bool:
    """Return whether a sentence clearly continues across the line break."""
    first = following.lstrip()[0]
    if first.isalpha() and not first.isupper():
        return not _CLOSED.search(line[-6:])
    # Neither a heading nor a line of verse ends in a preposition: в | Москве.
    return line[-1].islower() and line[-2:-1] == " "


def _length_with_next_word(line: str, following: str, measure: Callable[[str], int]) -> int:
    """Return the line's length with the next word added. A no-break space is part of its word."""
    return measure(line) + 1 + measure(following.lstrip().partition(" ")[0]) + (measure is _bytes)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _bytes(text: str) -> int:
    """Return the length in bytes, which is what `fold` and `fmt` count."""
    return len(text.encode())

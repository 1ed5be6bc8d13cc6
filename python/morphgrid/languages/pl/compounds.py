"""Numbers that are written with the rest of their word: 5-letni, 6-cio letnia, 3-go, 10-ciu."""

import re

from morphgrid.languages.pl.abbreviations import UNITS
from morphgrid.languages.pl.agreement import agreeing, head
from morphgrid.languages.pl.dictionary import forms, is_abbreviation, is_known
from morphgrid.languages.pl.numerals import CASES, adjective, cardinal, combining, ordinal
from morphgrid.languages.pl.quantities import counting
from morphgrid.languages.pl.reading import DASHES, Reading

_SUFFIXED = re.compile(r"([1-9][0-9]{0,3})(,5)?(-?)([a-ząćęłńóśźż]+)")
# The second parts that are also written apart from their number: 5 letni, 20 - lecie.
# The dictionary accepts a numeral before any adjective, so it cannot tell these from the others.
_SECOND_PART = re.compile(
    "(?:letni|leci|lat(?:ek|k)|krotn|roczn|miesięczn|godzinn|tysięczn|(?:dni|tygodni|minut|sekund|osob|procent|"
    "(?:kilo|centy|mili)?(?:metr|gram|litr)|ton|cal|stopni|piętr|pokoj|hektar|złot|punkt|milion)ow)"
    "[a-ząćęłńóśźż]{0,3}"
)
_SHORTEST_PART = 4


def _first_part(value: int, half: bool) -> str:
    if half:
        return "półtora" if value == 1 else f"{combining(value)}ipół"
    return "tysiąc" if value == 1000 else combining(value)


def read_compound(tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read a number that is written with an ending or with the rest of its word, if this is one."""
    if match := _SUFFIXED.fullmatch(tokens[at]):
        value, half, suffix = int(match[1]), bool(match[2]), match[4]
        first = _first_part(value, half) if value < 1000 + (not half) else ""
        if first.endswith(suffix) and _SECOND_PART.fullmatch(tokens[at + 1 + (tokens[at + 1] == "-")]):
            return _apart(first, tokens, at + 1)
        if suffix in UNITS and match[3] and tokens[at + 1] == ".":
            return _shortened(first, suffix, tokens, at + 2, clause)
        # Without a hyphen, one letter is part of a code: 5a.
        is_code = len(suffix) == 1 and not match[3]
        ended = None if half or is_code else _with_ending(value, tokens, at, clause)
        return ended or (_joined(first, suffix, tokens, at) if first else None)
    if re.fullmatch("[1-9][0-9]{0,2}", tokens[at]):
        value, hyphenated = int(tokens[at]), tokens[at + 1] in DASHES
        part, noun = tokens[at + 1 + hyphenated], head(tokens, at + 1 + hyphenated)
        is_one = hyphenated or not counting(value, noun, CASES)
        is_adjective = any(form.pos == "adj" for form in forms(part)) and agreeing(noun, clause)
        if is_one and _SECOND_PART.fullmatch(part) and (is_adjective or part.startswith(("lec", "lat"))):
            reading = _apart(combining(value), tokens, at + 1)
            return reading if reading.sure else None
    return None


def _apart(first: str, tokens: list[str], at: int) -> Reading:
    """Join the numeral `first` to the second part of its word, which is written apart: 5 letni."""
    at += tokens[at] in DASHES
    return Reading([first + tokens[at]], at + 1, is_known(first + tokens[at]))


def _shortened(first: str, unit: str, tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read a number and an abbreviated unit as one adjective that agrees with its noun: 5-proc. rezerwa."""
    noun = head(tokens, at)
    found = agreeing(noun, clause) or agreeing(noun, clause, "pl")
    if not first or unit != "proc" or not found:
        return None
    return Reading([first + adjective("procentowy", *found)], at)


def _joined(first: str, suffix: str, tokens: list[str], at: int) -> Reading | None:
    """Read a number joined to the rest of its word. Writers often repeat the numeral's end: 5-cioletni."""
    repeats = [size for size in (4, 3, 2, 1, 0) if first.endswith(suffix[:size])]
    parts = [suffix[size:] for size in repeats if len(suffix) - size >= _SHORTEST_PART]
    parts = [part for part in parts if not is_abbreviation(part, dotted=True)]
    known = [part for part in reversed(parts) if is_known(first + part)]
    regular = [part for part in parts if forms(part) or _SECOND_PART.fullmatch(part)]
    in_range = tokens[at - 1] in DASHES and tokens[at - 2].isdigit()
    return Reading([first + (known or regular)[0]], at + 1, not in_range) if known or regular else None


def _with_ending(value: int, tokens: list[str], at: int, clause: list[str]) -> Reading | None:
    """Read a number as the first of its forms that has the written ending: 3-go, 10-ciu."""
    suffix = tokens[at].lstrip("0123456789-")
    found = agreeing(head(tokens, at + 1), clause)
    readings = [ordinal(value, *found)] if found else []
    readings += [cardinal(value, case, one) for one in ("m3", "f") for case in CASES]
    readings += [ordinal(value, case, one) for case in CASES for one in ("m3", "f", "n", "pl")]
    words = next((words for words in readings if words[-1].endswith(suffix)), None)
    return Reading(words, at + 1) if words else None

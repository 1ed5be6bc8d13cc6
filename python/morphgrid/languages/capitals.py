"""Restoring capitals to text that is all in one case, as many transcripts are. Reading rules need them."""

import re
from collections.abc import Callable

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*")
_INITIALS = re.compile(r"(?<![0-9] )(?:[^\W\d_]\. ?){1,2}([^\W\d_]{2,})")
# After a dot, a short word may be the rest of an abbreviation: тыс. руб., m.in.
_OPENING = re.compile(r"(?:[!?…]|\.(?=\W{0,9}[^\W\d_]{4}))[^\w,;:.!?…]*")
_SUFFIX = re.compile("(?<=[0-9])|(?<=[0-9]-)")  # 40-lecia
_SMALL_ROMAN = re.compile(r"(?<![\w'])(\w+ )??([ivx]{2,})(?![\w'])")


def recased(text: str, kept: re.Pattern[str], is_name: Callable[[str], bool]) -> str:
    """Restore the usual capitals of a text that is all in one case. Other text is returned as it is.

    `kept` matches at the start of a word that the language writes in capitals anyway.
    """
    if text.islower():
        return _with_numerals(text, is_name)
    if text.isupper() and len(text.split(maxsplit=1)) > 1:
        return _lowered(text, kept, is_name)
    return text


def _lowered(text: str, kept: re.Pattern[str], is_name: Callable[[str], bool]) -> str:
    """Return upper-case text in lower case, but for names, initials and the starts of sentences."""
    openings = {match.end() for match in _OPENING.finditer(text)}

    def usual(word: re.Match[str]) -> str:
        at, lower = word.start(), word[0].lower()
        initials = _INITIALS.match(text, at)
        if kept.match(text, at) or (initials and is_name(initials[1].lower())):
            return word[0]
        is_capital = at in openings or (is_name(lower) and not _SUFFIX.match(text, at))
        return lower.capitalize() if is_capital else lower

    return _WORD.sub(usual, text)


def _with_numerals(text: str, is_name: Callable[[str], bool]) -> str:
    """Capitalise the Roman numerals of lower-case text, and a ruler's name before one: Karol XII."""

    def usual(match: re.Match[str]) -> str:
        before = match[1] or ""
        return (before.capitalize() if before and is_name(before.strip()) else before) + match[2].upper()

    return _SMALL_ROMAN.sub(usual, text) if re.search("[ivx][ivx]", text) else text

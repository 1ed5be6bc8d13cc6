"""Text cleaning that is the same in every language: invisible characters, markup and editors' marks."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from html.entities import html5

from morphgrid.errors import UserError

GAP = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands where something was left out, so that its neighbours are not taken for a phrase."""

Unread = tuple[str, str]
"""The cause for which some text was left out, and that text."""

DECODED = "HTML entity (decoded)"
"""Decoded entities are counted beside the causes for leaving text out, though they lose nothing."""

ANNOTATION = re.compile(r"\[([^\W\d][^\[\]]*)\]")
"""A transcriber's remark, such as [шум]."""

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
# Invisible characters and terminal colour codes. A soft hyphen at a line's end takes the line break with it.
# The pattern starts with one character class, which is searched several times faster than alternatives.
_INVISIBLE = re.compile(
    "[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\x1b]"
    "(?:(?<=\xad)\r?\n|(?<=\x1b)\\[[0-9;]*m|(?<!\x1b))"
)
_VARIANTS = {
    " ": "\xa0\u2007\u2009\u202f",
    "-": "\u2010\u2011",
    "'": "\u2019\u02bc",
    "\N{REPLACEMENT CHARACTER}": GAP,
}
_USUAL = {variant: usual for usual, variants in _VARIANTS.items() for variant in variants}
_VARIANT = re.compile(f"[{''.join(_USUAL)}]")

_INLINE_TAG = r"</?(?:a|b|i|u|em|strong|span|font|sub|sup)(?:\s[^<>]*)?>"
_BLOCK_TAG = r"</?(?:p|br|hr|div|li|ul|ol|td|tr|table|h[1-6]|img|body|html)(?:\s[^<>]*)?/?>"
# Each row has a cause, the characters of which a match needs one, a pattern and its replacement. A footnote
# mark does not interrupt a phrase, so it leaves no gap.
_MARKS = [
    (cause, re.compile(f"[{trigger}]"), re.compile(pattern), replacement)
    for cause, trigger, pattern, replacement in (
        ("markup", "<", f"(?i){_INLINE_TAG}", ""),
        ("markup", "<", f"(?i){_BLOCK_TAG}", GAP),
        # An editor completes a shortened word: М<ария>.
        ("markup", "<", r"(?<=[^\W\d])<([^\W\d_A-Za-z]+)>", r"\1"),
        ("special symbol", "<#", r"</?\w+>|#\d+", GAP),
        ("editor's note", r"<\[", r"[<\[](?:\.\.\.|…|\?)[>\]]", GAP),
        ("footnote mark", r"\[{", r"\[(?:\d{1,4}|\*+)\]|\{\d{1,4}\}", " "),
        ("footnote mark", "¹²³⁰⁴-⁹", r"(?:(?<=[^\W\d]{3})|(?<=[.,;:!?»)]))[¹²³⁰⁴-⁹]+", " "),
        ("address", "/@", r"(?:https?|ftp)://\S*[\w/]|(?<![\w.+-])[\w.+-]+@\w[\w-]*(?:\.\w+)+", GAP),
    )
]
_ANY_MARK = re.compile(r"[<#\[{¹²³⁰⁴-⁹/@]")


def decode(text: str, counts: Counter[str]) -> str:
    """Return the text in composed letters, without HTML entities or invisible characters."""
    if "&" in text:
        text = _ENTITY.sub(lambda match: _decode_entity(match, counts), text)
    text = _VARIANT.sub(lambda match: _USUAL[match[0]], _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", text)


def _decode_entity(match: re.Match[str], counts: Counter[str]) -> str:
    name = match[1]
    if name[0] != "#" and f"{name};" not in html5:
        return match[0]
    counts[DECODED] += 1
    return html.unescape(f"&{name};")


def strip_marks(text: str, left_out: list[Unread]) -> str:
    """Remove markup, footnote marks and the like from a text, and list them in `left_out`."""
    if _ANY_MARK.search(text):
        for cause, trigger, pattern, replacement in _MARKS:
            if trigger.search(text):
                text = leave_out(text, cause, pattern, replacement, left_out)
    return text


def leave_out(
    text: str, cause: str, pattern: re.Pattern[str], replacement: str, left_out: list[Unread]
) -> str:
    """Replace every match of `pattern` in a text, and list it in `left_out` under `cause`."""
    found = [(cause, match[0]) for match in pattern.finditer(text)]
    left_out += found
    return pattern.sub(replacement, text) if found else text


def refuse_lost(unread: Iterable[Unread], advice: str, *harmless: str) -> None:
    """Raise a `UserError` if a transcript lost more than markup, footnote marks and `harmless` causes."""
    for cause, token in unread:
        if cause not in ("footnote mark", "markup", *harmless):
            raise UserError(f"cannot read '{token}' aloud ({cause}): write what was said in {advice}")

"""Text cleaning that knows no language: encodings' leftovers, markup and editors' marks."""

import html
import re
import unicodedata
from collections import Counter

GAP = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands where something was left out, so that its neighbours are not taken for a phrase."""

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
# A soft hyphen at a line's end takes the line break with it.
_INVISIBLE = re.compile("\xad(?:\r?\n)?|[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_VARIANTS = {
    " ": "\xa0\u2007\u2009\u202f",
    "-": "\u2010\u2011",
    "'": "\u2019\u02bc",
}
_USUAL = {variant: usual for usual, variants in _VARIANTS.items() for variant in variants}
_VARIANT = re.compile(f"[{''.join(_USUAL)}]")

_INLINE_TAG = r"</?(?:a|b|i|u|em|strong|span|font|sub|sup)(?:\s[^<>]*)?>"
_BLOCK_TAG = r"</?(?:p|br|hr|div|li|ul|ol|td|tr|table|h[1-6]|img|body|html)(?:\s[^<>]*)?/?>"
# Cause, characters without which it cannot match, pattern, replacement. A footnote mark interrupts
# no phrase, so it leaves no gap.
_MARKS = [
    (cause, re.compile(f"[{trigger}]"), re.compile(pattern), replacement)
    for cause, trigger, pattern, replacement in (
        ("markup", "<", f"(?i){_INLINE_TAG}", ""),
        ("markup", "<", f"(?i){_BLOCK_TAG}", GAP),
        ("special symbol", "<#", r"</?[A-Za-z_]+>|#\d+", GAP),
        ("editor's note", r"<\[", r"[<\[](?:\.\.\.|…|\?)[>\]]", GAP),
        ("footnote mark", r"\[{", r"\[(?:\d{1,4}|\*+)\]|\{\d{1,4}\}", " "),
        ("footnote mark", "¹²³⁰⁴-⁹", r"(?:(?<=[^\W\d]{3})|(?<=[.,;:!?»)]))[¹²³⁰⁴-⁹]+", " "),
        ("address", "/@", r"(?:https?|ftp)://\S*[\w/]|(?<![\w.+-])[\w.+-]+@\w[\w-]*(?:\.\w+)+", GAP),
    )
]
_ANY_MARK = re.compile(r"[<#\[{¹²³⁰⁴-⁹/@]")


def decode(text: str, counts: Counter[str]) -> str:
    """The same text in composed letters, without HTML entities or invisible characters."""
    if "&" in text:
        text, entities = _ENTITY.subn(lambda match: html.unescape(f"&{match[1]};"), text)
        if entities:
            counts["HTML entity (decoded)"] += entities
    text = _VARIANT.sub(lambda match: _USUAL[match[0]], _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", text)


def strip_marks(text: str, left_out: list[tuple[str, str]]) -> str:
    """The text without markup, footnote marks and the like, which go to `left_out` as (cause, text)."""
    if _ANY_MARK.search(text):
        for cause, trigger, pattern, replacement in _MARKS:
            if trigger.search(text):
                left_out.extend((cause, found) for found in pattern.findall(text))
                text = pattern.sub(replacement, text)
    return text

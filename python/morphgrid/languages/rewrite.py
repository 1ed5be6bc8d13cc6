"""Context rules that keep a word's length, so that symbol i always stands for letter i."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

EDGE = "#"


class Rule(NamedTuple):
    """The rewrite rule old -> new / left _ right.

    `old` and `new` are space-separated lists, paired in order and applied one pair after another.
    `right` is a regular expression. `left` and `unless` (left contexts that block the rule) are
    space-separated regular expressions, each of a fixed width. `#` is the edge of the word; a context
    must not reach past it.
    """

    old: str
    new: str
    left: str = ""
    right: str = ""
    unless: str = ""


class Rewriter:
    """Applies rules in order. For speed, each rule runs once over all the words joined together."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._steps: list[tuple[re.Pattern[str], str]] = []
        for rule in rules:
            for old, new in zip(rule.old.split(), rule.new.split(), strict=True):
                if len(old) != len(new):
                    raise ValueError(f"{old} -> {new} would change the word's length")
                # The literal comes first because `re` can then skip straight to it.
                literal = re.escape(old)
                left = "|".join(f"(?<={context}{literal})" for context in rule.left.split())
                unless = "".join(f"(?<!{context}{literal})" for context in rule.unless.split())
                self._steps.append((re.compile(f"{literal}(?:{left}){unless}(?={rule.right})"), new))

    def __call__(self, words: Sequence[str]) -> list[str]:
        text = EDGE.join(["", *words, ""])
        for pattern, new in self._steps:
            text = pattern.sub(new, text)
        return text.split(EDGE)[1:-1]

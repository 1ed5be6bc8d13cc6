"""What to take out of speech transcripts before their tags are counted."""

import re
from collections import Counter
from dataclasses import dataclass

from morphgrid.corpora.records import Token
from morphgrid.errors import UserError


@dataclass(frozen=True)
class Noise:
    """Patterns for the noise in a transcript.

    Each must match a whole lower-case segment. An empty pattern matches nothing.
    """

    fillers: str = r"y+|e{2,}|a{3,}|m{2,}|h+m+|m+h+m+|y+h+[ym]+"
    """A segment that matches is dropped from its sentence."""
    incomprehensible: str = r"x{3,}|[<\[(]niezrozumiał\w*[>\])]"
    """A sentence is dropped if one of its segments matches."""
    incomprehensible_classes: tuple[str, ...] = ("xxx", "ign")
    """A sentence is dropped if one of its segments has one of these grammatical classes."""

    def __post_init__(self) -> None:
        for pattern in (self.fillers, self.incomprehensible):
            try:
                re.compile(pattern)
            except re.error as error:
                raise UserError(
                    f"The noise pattern {pattern} is not a valid regular expression: {error}."
                ) from error

    def filter(self, tokens: list[Token], left_out: Counter[str]) -> list[Token]:
        """Return a sentence without its fillers, or no tokens if some of it is incomprehensible."""
        kept = [token for token in tokens if not re.fullmatch(self.fillers, token.form.lower())]
        if any(
            re.fullmatch(self.incomprehensible, token.form.lower())
            or token.xpos.partition(":")[0] in self.incomprehensible_classes
            for token in kept
        ):
            left_out["utterances with incomprehensible words"] += 1
            return []
        if len(kept) < len(tokens):
            left_out["noise segments"] += len(tokens) - len(kept)
        return kept

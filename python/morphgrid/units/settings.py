"""What defines a unit inventory: how words are cut, and how the pieces are written."""

from dataclasses import dataclass
from typing import Literal

UnitKind = Literal["word", "syllable", "morpheme", "morfessor", "sentencepiece", "grapheme"]
"""Each is a module of units.segmenters."""

Marks = Literal["both", "left", "right", "tag", "end", "begin-end", "affix", "none"]


@dataclass(frozen=True)
class Cutting:
    kind: str
    size: int | None = None
    prefixes: bool = False
    keep_whole: int = 0
    seed: int = 0


@dataclass(frozen=True)
class Marking:
    marks: str = "both"
    pronounced: bool = False
    rare_pronunciations: float = 0.01

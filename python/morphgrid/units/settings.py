"""What defines a unit inventory."""

from dataclasses import dataclass
from typing import Literal

UnitKind = Literal["word", "syllable", "morpheme", "morfessor", "sentencepiece"]
"""Each is a module of units.segmenters."""

Marks = Literal["both", "left", "right", "tag"]


@dataclass(frozen=True)
class UnitSettings:
    kind: str
    marks: str = "both"
    size: int | None = None
    rare_pronunciations: float = 0.01
    seed: int = 0

"""How the pieces of words are written as tokens."""

from dataclasses import dataclass
from typing import Literal

Marks = Literal["both", "left", "right", "tag", "end", "begin-end", "affix", "none"]


@dataclass(frozen=True)
class Marking:
    marks: str = "both"
    pronounced: bool = False
    rare_pronunciations: float = 0.01

"""Names that recipes and commands check without loading numpy."""

from typing import Literal, get_args

TaggerKind = Literal["crf", "hmm"]
TaggerSmoothing = Literal["additive", "back-off", "linear", "good-turing"]
SMOOTHINGS: tuple[TaggerSmoothing, ...] = get_args(TaggerSmoothing)

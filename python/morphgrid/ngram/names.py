"""Names and limits that recipes and commands check without loading numpy."""

from collections.abc import Sequence
from typing import Literal, get_args

from morphgrid.errors import UserError

Smoothing = Literal[
    "kneser-ney",
    "kneser-ney-original",
    "good-turing",
    "witten-bell",
    "witten-bell-backoff",
    "additive",
    "linear",
]
SMOOTHINGS: tuple[str, ...] = get_args(Smoothing)
MAX_ORDER = 10
ADDITIVE_CONSTANT = 0.5

START = "<s>"
END = "</s>"
UNKNOWN = "<unk>"
_RESERVED = frozenset({START, END, "<eps>", "#0"})


def check_order(order: int) -> None:
    if not 1 <= order <= MAX_ORDER:
        raise UserError(f"An n-gram order of {order} is out of range: choose 1 to {MAX_ORDER}.")


def least_count(cutoffs: Sequence[int], order: int) -> int:
    """Return the count that an n-gram of this order needs to be listed."""
    return max(1, cutoffs[min(order, len(cutoffs)) - 1]) if cutoffs else 1


def escape(token: str) -> str:
    r"""Return a text's token as a model spells it: `<s>` becomes `\<s>`, and `\<s>` becomes `\\<s>`."""
    return "\\" + token if token.lstrip("\\") in _RESERVED else token

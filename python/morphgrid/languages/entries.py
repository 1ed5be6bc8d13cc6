"""What the partial parser needs to know about a word."""

from typing import Literal, NamedTuple


class Entry(NamedTuple):
    """One reading of a word. An adjective agrees with a noun that has the same three categories.

    A verb has no categories, and a word of any other class has no entry.
    """

    kind: Literal["noun", "adjective", "verb"]
    case: str = ""
    number: str = ""
    gender: str = ""

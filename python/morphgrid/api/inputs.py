"""Reading the paths and texts that the API's functions are given, and passing remarks back to the caller."""

import io
import os
import re
import sys
import warnings
from collections.abc import Iterable, Mapping, Set
from itertools import takewhile
from numbers import Integral
from pathlib import Path
from traceback import walk_stack
from typing import Any, NamedTuple

from morphgrid.errors import UserError

File = str | os.PathLike[str]
Texts = File | Mapping[Any, str | Iterable[str]] | Iterable[str | Iterable[str]]
"""A path, one text, or many in a list, a dict or a pandas Series. Each of many is a string or its words."""

_LIKE_A_PATH = re.compile(
    r".*\.(?:txt|[ct]sv|jsonl?|trn|ctm|stm|srt|vtt|xml|fb2|conllu|gz|xz|bz2|zst|zip|tar|tgz)"
    r"|(?=\S*[a-z])[^\s<>]*/[^\s<>]*",
    re.IGNORECASE,
)
_MISSING = ("None", "nan", "<NA>")


class Caller:
    """Passes remarks to a Python caller, and spells parameters in messages. The commands use a subclass."""

    def remark(self, text: str) -> None:
        """Tell the user something that does not stop the work, as a warning at the user's own line."""
        modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
        inner = takewhile(lambda name: name.startswith(("morphgrid.", "contextlib")), modules)
        warnings.warn(text, stacklevel=len(list(inner)) + 1)

    def option(self, name: str, value: str = "") -> str:
        """Return the function's parameter `name` as a message should spell it, perhaps with a value."""
        return f"{name}={value!r}" if value else f"`{name}`"


PYTHON = Caller()


class Column(NamedTuple):
    """Texts that were passed in memory, and not as a file."""

    texts: list[str]
    ids: list[str] | None = None
    """The keys of a dict or the index of a Series. A list has none."""
    is_series: bool = False


def as_path(file: File) -> Path:
    """Return the path with a leading ~ expanded, as a shell would have done."""
    return Path(os.path.expanduser(file))  # noqa: PTH111 (Path's method raises for an unknown user)


def read_argument(name: str, value: Texts) -> Path | Column:
    """Return the path or the texts that the argument `name` holds.

    A string is a path if that file exists, or if it looks like a file's name, so that a mistyped path is
    never taken for a transcript.
    """
    if isinstance(value, os.PathLike):
        return as_path(value)
    if isinstance(value, str):
        # A text of punctuation alone, such as "." or "/", is the name of a folder too.
        if re.search(r"\w", value) and os.path.exists(as_path(value)):  # noqa: PTH110 (a text may be too long)
            return as_path(value)
        if _LIKE_A_PATH.fullmatch(value):
            raise UserError(f"{value}: there is no such file or folder. If it is a text, put it in a list.")
        return Column([value])
    if hasattr(value, "columns") or isinstance(value, io.IOBase) or not _is_ordered(value):
        raise UserError(
            f"{name} is of the type {type(value).__name__}. "
            "Give a path, a string, a list, a dict, or one column of a table."
        )
    if (items := getattr(value, "items", None)) is None:
        return Column([_text(f"{name}[{place}]", one) for place, one in enumerate(value)])
    pairs = list(items())
    texts = [_text(f"{name}[{key!r}]", one) for key, one in pairs]
    return Column(texts, [str(key) for key, _ in pairs], not isinstance(value, Mapping))


def _is_ordered(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, Set | bytes | bytearray)


def _text(place: str, value: Any) -> str:
    """Return one item of a list, dict or Series as a string. `place` names it in an error.

    Missing values and integers are accepted, since pandas reads empty cells and cells of digits as those.
    """
    if isinstance(value, str | Integral):
        return str(value)
    if not isinstance(value, Iterable) and str(value) in _MISSING:
        return ""
    if _is_ordered(value) and not isinstance(value, Mapping):
        words = list(value)
        # If an item has a space, this is not a list of words, but perhaps an id and a text or an N-best list.
        if all(isinstance(word, str) and len(word.split()) <= 1 for word in words):
            return " ".join(words)
    raise UserError(f"{place} is {value!r:.60}, and should be a string or a list of single words.")

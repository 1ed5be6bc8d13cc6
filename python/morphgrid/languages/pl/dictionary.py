"""The Grammatical Dictionary of Polish (SGJP), as Morfeusz 2 ships it."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from morphgrid.errors import UserError


@cache
def analyser() -> Any:
    """A `morfeusz2.Morfeusz` with its default options."""
    try:
        import morfeusz2
    except ImportError as error:
        raise UserError(
            f"Polish needs Morfeusz 2, which cannot be loaded ({error}). Its Python package is built for "
            "x86-64 Linux and for macOS: use such a machine, or build morfeusz2 from its source."
        ) from error
    return morfeusz2.Morfeusz()


def word_forms() -> Iterator[str]:
    raise UserError(
        "Morfeusz 2 cannot list the words of its Polish dictionary. "
        "Set `dictionary: false`, or give a word list as `words`."
    )

"""An inventory's tokens by number, as lattices hold them."""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from pathlib import Path


def opens_word(spelling: str) -> bool:
    """Return whether a token has letters and starts a word, as an unmarked one does under `left` marks."""
    return spelling.startswith(" ") and spelling != " "


class Tokens:
    """The symbol and the spelling of each token number, read from an inventory's tokens.tsv."""

    def __init__(self, inventory: Path) -> None:
        # A word inventory has a line for each of perhaps millions of words, so the file is split at one go.
        cells = (inventory / "tokens.tsv").read_bytes().decode().replace("\n", "\t").split("\t")
        self.symbols, self.spellings = cells[0:-1:2], cells[1::2]
        # With prefixes, the table has a second half for tokens that follow one.
        first_half = self.symbols[: len(self.symbols) // 2] if (inventory / "relabel.fst").exists() else []
        self.prefixes = [number for number, symbol in enumerate(first_half) if symbol.endswith("+")]
        self.marks_words = any(" " in spelling for spelling in self.spellings)

    @cached_property
    def vocabulary(self) -> list[str]:
        return list(dict.fromkeys(compress(self.symbols, self.spellings)))

    def units(self, numbers: Iterable[int]) -> list[str]:
        return [self.symbols[number] for number in numbers]

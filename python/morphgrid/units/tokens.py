"""An inventory's tokens by number, as lattices hold them."""

from collections.abc import Iterable
from pathlib import Path

from morphgrid.files import own_lines


def opens_word(spelling: str) -> bool:
    """Whether a token with letters starts a word, as under left marks."""
    return spelling.startswith(" ") and spelling != " "


class Tokens:
    def __init__(self, inventory: Path) -> None:
        rows = [line.split("\t") for line in own_lines(inventory / "tokens.tsv")]
        self.symbols = [symbol for symbol, _ in rows]
        self.spellings = [spelling for _, spelling in rows]
        self.vocabulary = list(dict.fromkeys(symbol for symbol, spelling in rows if spelling))
        # With prefixes, the table has a second half for tokens that follow one.
        first_half = self.symbols[: len(rows) // 2] if (inventory / "relabel.fst").exists() else []
        self.prefixes = [number for number, symbol in enumerate(first_half) if symbol.endswith("+")]
        self.marks_words = any(" " in spelling for spelling in self.spellings)

    def units(self, numbers: Iterable[int]) -> list[str]:
        return [self.symbols[number] for number in numbers]

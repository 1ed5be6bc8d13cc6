"""A unit inventory: a lang directory, with the segmenter that made it and every token's spelling."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from morphgrid import kaldi
from morphgrid.files import own_lines, read_json, write_json, write_lines
from morphgrid.lexicons.aligned import as_rows
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.units.lang import word_symbols, write_lang
from morphgrid.units.lexicon import UnitLexicon
from morphgrid.units.marks import Marker, separator
from morphgrid.units.phone_set import PhoneSet
from morphgrid.units.pieces import slice_words
from morphgrid.units.segmenter import Method, Segmenter
from morphgrid.units.settings import Marking

_WORDS_AT_ONCE = 200_000


def build_inventory(folder: Path, vocabulary: Path, marking: Marking, phones: PhoneSet | None) -> None:
    """Write an inventory, given a folder that holds the files of `cut_vocabulary` and a segmenter/.

    Without `phones` it gets no FSTs, and serves only to model text.
    """
    write_json(folder / "marking.json", asdict(marking))
    shutil.copytree(vocabulary / "segmenter", folder / "segmenter")
    marker = Marker(marking)
    write_lines(folder / "segmentation.txt", sorted(_segmented(own_lines(vocabulary / "cuts.tsv"), marker)))
    lexicon = UnitLexicon(own_lines(vocabulary / "sounds.tsv"), marker)
    spellings = dict.fromkeys(separator(marking), " ") | {t.symbol: t.spelling for t in lexicon.tokens}
    paths, prefixes = list(lexicon.paths()) if phones else [], {token.symbol for token in lexicon.prefixes}
    del marker, lexicon  # For whole words, they are as large as the FST that comes next.
    if phones:
        write_lang(folder, phones, list(spellings), paths, aligning=False)
    rows = [(symbol, spellings.get(symbol, "")) for symbol in word_symbols(list(spellings))]
    if phones and prefixes:
        rows += _prefix_relabelling(folder, rows, prefixes)
    write_lines(folder / "tokens.tsv", map("\t".join, rows))


def _segmented(cuts: Iterable[str], marker: Marker) -> Iterator[str]:
    """Yield, for each line of cuts.tsv, the word and its tokens."""
    for line in cuts:
        word = symbols = ""
        for piece in line.split("\t"):
            symbol, spelling, _ = marker[piece][0]
            word += spelling
            symbols += f" {symbol}"
        yield word.replace(" ", "") + symbols


def _prefix_relabelling(
    folder: Path, rows: Sequence[tuple[str, str]], prefixes: set[str]
) -> list[tuple[str, str]]:
    """Write relabel.fst, and return the rows that it adds to tokens.tsv.

    An unmarked stem starts a word unless a prefix precedes it, and the token alone does not show which. So
    relabel.fst gives each token a second number for use after a prefix, whose spelling has no space.
    """
    arcs = [
        f"{after} {int(symbol in prefixes)} {number} {number + after * len(rows)}"
        for after in (0, 1)
        for number, (symbol, spelling) in enumerate(rows)
        if spelling
    ]
    kaldi.run("fstcompile", "-", folder / "relabel.fst", stdin="\n".join([*arcs, "0", "1\n"]).encode())
    return [(symbol, spelling.lstrip()) for symbol, spelling in rows]


class Inventory:
    """Cuts words into tokens with the inventory that `build_inventory` wrote."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.marking = Marking(**read_json(folder / "marking.json"))
        self.separator = separator(self.marking)

    def segment(self, words: Iterable[str], pronouncer: Pronouncer, method: Method) -> dict[str, list[str]]:
        """Return the tokens of any words, each followed by the separator. Some may be out of vocabulary."""
        words = list(words)
        return dict(zip(words, map(str.split, self.spell_out(words, pronouncer, method)), strict=True))

    def spell_out(self, words: Sequence[str], pronouncer: Pronouncer, method: Method) -> Iterator[str]:
        """Yield the tokens of each word as one string, which takes less memory than `segment`'s lists."""
        found = dict.fromkeys(words, "")
        for line in own_lines(self.folder / "segmentation.txt"):
            word, _, symbols = line.partition(" ")
            if word in found:
                found[word] = symbols
        unlisted = sorted(word for word, own in found.items() if not own)
        for first in range(0, len(unlisted), _WORDS_AT_ONCE):
            new = unlisted[first : first + _WORDS_AT_ONCE]
            cuts = Segmenter(self.folder / "segmenter", pronouncer.language, method).cut(new)
            # Phones matter only where they are in a token's name, or may join a silent piece to another.
            sounded = (
                word for word, cut in zip(new, cuts, strict=True) if self.marking.pronounced or cut[1:]
            )
            rows, marker = dict(as_rows(pronouncer.pronounce(sounded))), Marker(self.marking)
            sliced = slice_words(cuts, [rows.get(word, ()) for word in new])
            found.update(zip(new, map(" ".join, map(marker.symbols, sliced.cuts)), strict=True))
        after = " ".join(["", *self.separator])
        return (found[word] + after for word in words)

"""A unit inventory: a lang directory, with the segmenter that made it and every token's spelling."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path

from morphgrid import kaldi
from morphgrid.files import read_json, read_table, write_json, write_lines, write_table
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.units.lang import word_symbols, write_lang
from morphgrid.units.lexicon import UnitLexicon
from morphgrid.units.marks import mark, separator
from morphgrid.units.phone_set import PhoneSet
from morphgrid.units.pieces import pieces, read_cuts, read_sounds
from morphgrid.units.segmenter import Method, Segmenter
from morphgrid.units.settings import Marking


def build_inventory(folder: Path, vocabulary: Path, marking: Marking, phones: PhoneSet) -> None:
    """Write the inventory of a folder of `cut_vocabulary`, which has its segmenter in segmenter/."""
    write_json(folder / "marking.json", asdict(marking))
    shutil.copytree(vocabulary / "segmenter", folder / "segmenter")
    token = cache(partial(mark, marking))
    cuts = read_cuts(vocabulary / "cuts.tsv")
    write_table(folder / "segmentation.txt", {word: [token(p).symbol for p in cut] for word, cut in cuts})
    lexicon = UnitLexicon(read_sounds(vocabulary / "sounds.tsv"), marking)
    spellings = dict.fromkeys(separator(marking), " ") | {t.symbol: t.spelling for t in lexicon.tokens}
    write_lang(folder, phones, list(spellings), list(lexicon.paths()), aligning=False)
    rows = [(symbol, spellings.get(symbol, "")) for symbol in word_symbols(list(spellings))]
    if lexicon.prefixes:
        rows += _prefix_relabelling(folder, rows, {token.symbol for token in lexicon.prefixes})
    write_lines(folder / "tokens.tsv", map("\t".join, rows))


def _prefix_relabelling(
    folder: Path, rows: Sequence[tuple[str, str]], prefixes: set[str]
) -> list[tuple[str, str]]:
    """A bare stem starts a word unless a prefix precedes it, which a lone token cannot show.

    So relabel.fst gives each token a second number for when it follows a prefix, spelled without a space.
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
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.marking = Marking(**read_json(folder / "marking.json"))
        self.separator = separator(self.marking)

    def segment(self, words: Iterable[str], pronouncer: Pronouncer, method: Method) -> dict[str, list[str]]:
        """Return the tokens of any words, each followed by the separator. Some may be out of vocabulary."""
        known = read_table(self.folder / "segmentation.txt")
        words = list(words)
        if new := sorted(set(words) - known.keys()):
            variants = dict(pronouncer.pronounce(new))
            cuts = Segmenter(self.folder / "segmenter", pronouncer.language, method).cut(new)
            for word, cut in zip(new, cuts, strict=True):
                found, _ = pieces(cut, variants.get(word, ()))
                known[word] = [mark(self.marking, piece).symbol for piece in found]
        return {word: known[word] + self.separator for word in words}

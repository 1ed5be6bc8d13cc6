"""A unit inventory: a lang directory, with the segmenter that made it and every token's spelling."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from morphgrid.files import read_json, read_table, write_json, write_lines, write_table
from morphgrid.languages.base import Pronunciation
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.units.lang import word_symbols, write_lang
from morphgrid.units.lexicon import UnitLexicon, audible, tokens
from morphgrid.units.marks import separator
from morphgrid.units.phone_set import PhoneSet
from morphgrid.units.segmenters import Segmenter
from morphgrid.units.settings import UnitSettings


def build_inventory(
    folder: Path,
    settings: UnitSettings,
    pronouncer: Pronouncer,
    counts: Mapping[str, int],
    pronunciations: Mapping[str, Sequence[Pronunciation]],
) -> None:
    """`counts` has the commonest word first."""
    write_json(folder / "settings.json", asdict(settings))
    segmenter = Segmenter(folder, pronouncer.language, settings)
    segmenter.train(counts)
    words = list(counts)
    wanted = set(words[: settings.size] if settings.kind == "word" else words)
    lexicon = UnitLexicon(settings.marks)
    segmentation = {}
    for word, cut in zip(words, segmenter.cut(words), strict=True):
        variants = pronunciations.get(word, ())
        pieces = audible(cut, variants)
        segmentation[word] = [token.symbol for token in tokens(pieces, settings.marks)]
        if word in wanted:
            # The root lets rare words count for more than in running text: unseen words resemble them.
            lexicon.add(pieces, variants, counts[word] ** 0.5)
    write_table(folder / "segmentation.txt", segmentation)
    spellings = dict.fromkeys(separator(settings.marks), " ")
    spellings |= {token.symbol: token.spelling for token in lexicon.tokens()}
    write_lines(
        folder / "tokens.tsv", (f"{s}\t{spellings.get(s, '')}" for s in word_symbols(list(spellings)))
    )
    paths = list(lexicon.paths(settings.rare_pronunciations))
    write_lang(folder, PhoneSet(pronouncer.phones), list(spellings), paths, aligning=False)


class Inventory:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.settings = UnitSettings(**read_json(folder / "settings.json"))
        self.separator = separator(self.settings.marks)

    def segment(self, words: Iterable[str], pronouncer: Pronouncer) -> dict[str, list[str]]:
        """The tokens of any words, each followed by the separator. Some may be outside the vocabulary."""
        known = read_table(self.folder / "segmentation.txt")
        words = list(words)
        if new := sorted(set(words) - known.keys()):
            variants = dict(pronouncer.pronounce(new))
            cuts = Segmenter(self.folder, pronouncer.language, self.settings).cut(new)
            for word, cut in zip(new, cuts, strict=True):
                pieces = audible(cut, variants.get(word, ()))
                known[word] = [token.symbol for token in tokens(pieces, self.settings.marks)]
        return {word: known[word] + self.separator for word in words}

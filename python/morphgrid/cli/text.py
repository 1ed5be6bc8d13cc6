"""Commands that treat a text as a run does."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.languages import LANGUAGES, load_language
from morphgrid.languages.base import Language, Pronunciation
from morphgrid.languages.garbled import read_paragraphs
from morphgrid.lexicons.spellings import count_spellings
from morphgrid.units.settings import Cutting, Marking, Marks, UnitKind

File = Annotated[Path, typer.Argument(help="A text: plain, gz or xz.")]
Code = Annotated[str, typer.Option("--language", help="The language's code.")]

_DECISIVE = 1000
"""A spelling seen so often outweighs whatever a dictionary says."""


def _lines(file: Path, language: Language) -> Iterator[list[list[str]]]:
    """The sentences of each line, as spellings."""
    left_out = Counter[str]()
    for line in read_paragraphs(read_lines(file, language.encodings), language, file):
        left_out.update(line.left_out)
        yield line.sentences
    for cause, count in left_out.most_common():
        print(f"left out: {cause}: {count}", file=sys.stderr)


def line_spellings(file: Path, language: Language) -> list[list[str]]:
    return [[word for sentence in line for word in sentence] for line in _lines(file, language)]


def normalize(file: File, code: Code) -> None:
    """Print one normalised sentence a line."""
    language = load_language(code)
    for line in _lines(file, language):
        for sentence in line:
            print(*map(language.plain, sentence))


def g2p(
    file: File, code: Code, ipa: Annotated[bool, typer.Option("--ipa", help="Write IPA.")] = False
) -> None:
    """Print word<TAB>phones for each word, a line per pronunciation, the likeliest first."""
    language = load_language(code)
    written = dict.fromkeys(word for line in line_spellings(file, language) for word in line)
    # A word that the file marks (замо́к, всё) is pronounced as marked, whatever its other spellings.
    plain = language.pronounce(word for word in written if word == language.plain(word))
    for spelling in written:
        word = language.plain(spelling)
        variants = plain.get(spelling) or language.pronounce([word], {word: {spelling: _DECISIVE}})[word][:1]
        for variant in variants:
            print(spelling, " ".join(language.ipa(variant) if ipa else variant.phones), sep="\t")


def segment(
    file: File,
    code: Code,
    unit: Annotated[UnitKind, typer.Option(help="Morfessor and SentencePiece are trained on the file.")],
    marks: Annotated[Marks, typer.Option(help="The boundary marks.")] = "both",
    size: Annotated[int | None, typer.Option(min=1, help="As a recipe's `size`.")] = None,
    prefixes: Annotated[bool, typer.Option("--prefixes", help="Cut off a morpheme's prefixes too.")] = False,
) -> None:
    """Print each line as marked units."""
    from morphgrid.units.marks import mark, separator
    from morphgrid.units.pieces import pieces
    from morphgrid.units.segmenters import Segmenter

    if (marks == "affix" or prefixes) and unit != "morpheme":
        raise UserError("Only --unit morpheme has affixes to mark or cut off.")
    if size and unit not in ("word", "morfessor", "sentencepiece"):
        raise UserError(f"--unit {unit} has no --size.")
    language = load_language(code)
    lines = line_spellings(file, language)
    counts, spellings = count_spellings(lines, language)
    if not counts:
        return
    with TemporaryDirectory() as folder:
        cuts = Segmenter.train(Path(folder), language, Cutting(unit, size, prefixes), counts).cut(
            list(counts)
        )
    marking = Marking(marks)
    if code in LANGUAGES:
        variants = language.pronounce(counts, spellings)
    else:  # a phone per letter
        variants = {word: [Pronunciation(tuple(zip(word)))] for word in counts}
    between = separator(marking)
    units = {
        word: [mark(marking, piece).symbol for piece in pieces(cut, variants[word])[0]] + between
        for word, cut in zip(counts, cuts, strict=True)
    }
    for line in lines:
        print(*between, *(symbol for word in line for symbol in units[language.plain(word)]))

"""Commands that treat a text as a run does."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from morphgrid.api.text import iter_sentences, read_text
from morphgrid.cli.terminal import Replacements
from morphgrid.errors import UserError, nearest
from morphgrid.languages import LANGUAGES, load_language
from morphgrid.languages.base import Language, Pronunciation
from morphgrid.lexicons.spellings import count_spellings
from morphgrid.pipeline.kinds import UNITS
from morphgrid.units.settings import Marking, Marks

File = Annotated[
    Path, typer.Argument(help="A text, or a folder or archive of texts, in any format that a recipe reads.")
]
Code = Annotated[str, typer.Option("--language", help="The language's code.")]

_DECISIVE = 1000
"""A spelling seen so often outweighs whatever a dictionary says."""


@contextmanager
def printed_remarks() -> Iterator[list[str]]:
    """Give a list to add remarks to, and print them on standard error if the block succeeds."""
    yield (remarks := list[str]())
    for remark in remarks:
        print(remark, file=sys.stderr)


def line_spellings(file: Path, language: Language) -> list[list[str]]:
    """Return the spellings of each line of plain text, or of each paragraph of another format."""
    with printed_remarks() as remarks:
        return [list(chain(*sentences)) for _, sentences in read_text(file, language, remarks, by_line=True)]


def normalize(file: File, code: Code, replacements: Replacements = None) -> None:
    """Print one normalised sentence a line."""
    with printed_remarks() as remarks:
        for sentence in iter_sentences(file, code, replacements, remarks):
            print(sentence)


def g2p(
    file: File, code: Code, ipa: Annotated[bool, typer.Option("--ipa", help="Write IPA.")] = False
) -> None:
    """Print word<TAB>phones for each word, a line per pronunciation, the likeliest first."""
    language = load_language(code)
    written = dict.fromkeys(word for line in line_spellings(file, language) for word in line)
    found = language.pronounce(word for word in written if word == language.plain(word))
    # A word that the file marks (замо́к, всё) is pronounced as marked, whatever its other spellings.
    # So each round takes one spelling of each word.
    while marked := {language.plain(spelling): spelling for spelling in written if spelling not in found}:
        said = language.pronounce(marked, {word: {own: _DECISIVE} for word, own in marked.items()})
        found |= {own: said[word][:1] for word, own in marked.items()}
    for spelling in written:
        for variant in found[spelling]:
            print(f"{spelling}\t{' '.join(language.ipa(variant) if ipa else variant.phones)}")


def segment(
    file: File,
    code: Code,
    unit: Annotated[
        str, typer.Option(help=f"One of {', '.join(UNITS)}. Those that learn are trained on the file.")
    ],
    marks: Annotated[Marks, typer.Option(help="The boundary marks.")] = "both",
    size: Annotated[int | None, typer.Option(min=1, help="As a recipe's `size`.")] = None,
    prefixes: Annotated[bool, typer.Option("--prefixes", help="Cut off a morpheme's prefixes too.")] = False,
) -> None:
    """Print each line as marked units."""
    from morphgrid.lexicons.aligned import as_rows
    from morphgrid.pipeline.units.settings import Unit
    from morphgrid.units.marks import Marker, separator
    from morphgrid.units.pieces import slice_words
    from morphgrid.units.segmenter import Segmenter

    if unit not in UNITS:
        raise UserError(f"--unit {unit} is unknown. {nearest(unit, UNITS)}")
    kind = Unit.of(unit)
    if (marks == "affix" or prefixes) and not getattr(kind, "has_affixes", False):
        raise UserError("Only --unit morpheme has affixes to mark or cut off.")
    if size and "size" not in kind.model_fields:
        raise UserError(f"--unit {unit} has no --size.")
    language = load_language(code)
    lines = line_spellings(file, language)
    counts, spellings = count_spellings(lines, language)
    if not counts:
        return
    with TemporaryDirectory() as folder:
        method = Unit.restored({"kind": unit, "size": size, "prefixes": prefixes})
        segmenter = Segmenter(Path(folder), language, method)
        segmenter.train(counts)
        cuts = segmenter.cut(list(counts))
    marking = Marking(marks)
    if code in LANGUAGES:
        variants = language.pronounce(counts, spellings)
    else:  # a phone per letter
        variants = {word: [Pronunciation(tuple(zip(word)))] for word in counts}
    between = separator(marking)
    marker, rows = Marker(marking), dict(as_rows(variants.items()))
    sliced = slice_words(cuts, [rows[word] for word in counts])
    units = {word: marker.symbols(cut) + between for word, cut in zip(counts, sliced.cuts, strict=True)}
    for line in lines:
        print(" ".join(chain(between, *(units[language.plain(word)] for word in line))))

"""Commands that normalise, pronounce and segment a text in the same way as a run."""

from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from morphgrid.api.text import iter_sentences, read_text
from morphgrid.cli.terminal import TERMINAL, Replacements, printed_remarks
from morphgrid.errors import UserError, nearest
from morphgrid.languages import load_language
from morphgrid.languages.base import Language
from morphgrid.lexicons.spellings import count_spellings
from morphgrid.pipeline.kinds import UNITS
from morphgrid.units.settings import Marking, Marks

if TYPE_CHECKING:
    from morphgrid.experiment.segmenters import TextSegmenter
    from morphgrid.pipeline.units.settings import Unit

File = Annotated[
    Path, typer.Argument(help="A text, or a folder or archive of texts, in any format that a recipe reads.")
]
Code = Annotated[str, typer.Option("--language", help="The language's code.")]

_DECISIVE = 1000
"""The count that g2p gives a marked spelling. It is high enough to outweigh whatever a dictionary says."""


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
        lexicon = language.pronounce(marked, {word: {form: _DECISIVE} for word, form in marked.items()})
        found |= {form: lexicon[word][:1] for word, form in marked.items()}
    for spelling in written:
        for variant in found[spelling]:
            print(f"{spelling}\t{' '.join(language.ipa(variant) if ipa else variant.phones)}")


def segment(
    file: File,
    code: Annotated[str | None, typer.Option("--language", help="The language's code.")] = None,
    unit: Annotated[
        str | None,
        typer.Option(help=f"One of {', '.join(UNITS)}, to train on the file. With --exp, a unit's name."),
    ] = None,
    marks: Annotated[Marks | None, typer.Option(help="The boundary marks; by default, both.")] = None,
    size: Annotated[int | None, typer.Option(min=1, help="The unit's `size`, as in a recipe.")] = None,
    pieces: Annotated[int | None, typer.Option(min=1, help="The number of Morfessor's morphs.")] = None,
    prefixes: Annotated[bool, typer.Option("--prefixes", help="Cut off a morpheme's prefixes too.")] = False,
    morphs: Annotated[Path | None, typer.Option(help="Your own segmentation or dictionary.")] = None,
    unlisted: Annotated[
        Literal["cut", "whole"] | None, typer.Option(help="What becomes of words that --morphs lacks.")
    ] = None,
    replacements: Replacements = None,
    save: Annotated[Path | None, typer.Option(help="Keep the segmenter in this new folder.")] = None,
    segmenter: Annotated[Path | None, typer.Option(help="Apply the segmenter that --save kept here.")] = None,
    exp: Annotated[Path | None, typer.Option(help="Apply a unit of this finished experiment.")] = None,
    fold: Annotated[str | None, typer.Option(help="The fold of --exp; by default, the first.")] = None,
) -> None:
    """Print each line as marked units. To cut several files alike, use --save and --segmenter, or --exp."""
    from morphgrid.experiment.segmenters import TextSegmenter
    from morphgrid.outputs import check_folder

    given = {"marks": marks, "size": size, "pieces": pieces, "prefixes": prefixes, "morphs": morphs}
    options = {key: value for key, value in (given | {"unlisted": unlisted}).items() if value}
    if fold and not exp:
        raise UserError("--fold needs --exp.")
    if save:
        check_folder(save)
    with TemporaryDirectory() as scratch, printed_remarks() as remarks:
        if segmenter or exp:
            cutter = _trained_before(segmenter, exp, unit, fold, options)
            if code and code != cutter.code:
                raise UserError(f"{segmenter or exp} is for the language '{cutter.code}', not '{code}'.")
            cutter.replacements = replacements or cutter.replacements
            lines = _plain_lines(file, load_language(cutter.code, cutter.replacements))
        elif code and unit:
            method, language = _new_unit(unit, options), load_language(code, replacements)
            counts, _ = count_spellings(lines := _plain_lines(file, language), language)
            if not counts and save:
                raise UserError(f"{file} has no words to train a segmenter on.")
            if not counts:
                return
            cutter = TextSegmenter.train(
                Path(scratch), method, Marking(marks or "both"), code, counts, replacements, remarks
            )
        else:
            raise UserError("Give --language and --unit, or --segmenter, or --exp and --unit.")
        tokens, opening = cutter.tokens(set(chain.from_iterable(lines))), cutter.opening
        if save:
            cutter.save(save)
        for line in lines:
            print(" ".join(chain(opening, *map(tokens.__getitem__, line))))


def _plain_lines(file: Path, language: Language) -> list[list[str]]:
    plain = cache(language.plain)
    return [list(map(plain, line)) for line in line_spellings(file, language)]


def _new_unit(kind: str, options: dict[str, Any]) -> "Unit":
    from morphgrid.pipeline.units.settings import Unit

    if kind not in UNITS:
        raise UserError(f"--unit {kind} is unknown. {nearest(kind, UNITS)}")
    settings = Unit.of(kind)
    has_affixes = getattr(settings, "has_affixes", False)
    if (options.get("marks") == "affix" or "prefixes" in options) and not has_affixes:
        raise UserError("Only --unit morpheme has affixes to mark or cut off.")
    if unused := options.keys() - settings.model_fields.keys() - {"marks"}:
        raise UserError(f"--unit {kind} has no --{min(unused)}.")
    required = {key for key, field in settings.model_fields.items() if field.is_required()}
    if missing := required - {"kind", *options}:
        raise UserError(f"--unit {kind} needs --{min(missing)}.")
    return Unit.restored({"kind": kind} | options)


def _trained_before(
    saved: Path | None, exp: Path | None, unit: str | None, fold: str | None, options: dict[str, Any]
) -> "TextSegmenter":
    """Return the segmenter that --segmenter or --exp names. Options that would change it are refused."""
    from morphgrid.experiment.segmenters import TextSegmenter

    others = [*options, *(name for name, value in (("exp", exp), ("unit", unit)) if saved and value)]
    if others:
        raise UserError(f"{saved or exp} has its own settings. Leave out --{others[0]}.")
    if saved:
        return TextSegmenter.load(saved)
    from morphgrid.experiment.finished import Finished

    assert exp
    finished = Finished(exp)
    if not unit:
        raise UserError(f"Name one of the experiment's units with --unit: {', '.join(finished.study.units)}.")
    for note in finished.notes:
        TERMINAL.remark(note)
    return TextSegmenter(*finished.unit_folders(unit, fold), finished.study.replacements)

"""Commands that tag texts, evaluate taggers and compare corpora by their tags."""

import json
import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, get_args

import typer

from morphgrid.api.text import read_text
from morphgrid.cli.terminal import printed_remarks
from morphgrid.cli.text import Code, File, line_spellings
from morphgrid.corpora.formats import Channel, TaggedFormat, read_tagged
from morphgrid.corpora.records import TaggedSentence
from morphgrid.corpora.text_formats.guessing import guess_format, guess_language
from morphgrid.errors import UserError
from morphgrid.languages import load_language
from morphgrid.languages.base import Language, Tag
from morphgrid.tagging.names import TaggerKind
from morphgrid.tagging.tag_files import Tagging, tag_function

_BATCH = 20_000

Corpus = Annotated[Path, typer.Argument(help="A file or a folder: CoNLL-U, NKJP, TEI, KWJP or plain text.")]
Train = Annotated[
    list[Path] | None,
    typer.Option(help="A tagged corpus to train a CRF on, in place of the built-in tagger. May be repeated."),
]
Tagged = Annotated[list[Path], typer.Option(help="A corpus in CoNLL-U or NKJP TEI. May be repeated.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print each table as a list of objects.")]


def tag(file: File, code: Code, tagset: Literal["pos", "pos-gnc"] = "pos-gnc", train: Train = None) -> None:
    """Print each line's tags, one for each segment."""
    language = load_language(code)
    lines = [_segments(line, language) for line in line_spellings(file, language)]
    for tags in _tagger(train, language)(lines):
        print(*(tag.pos if tagset == "pos" else ":".join(filter(None, tag)) for tag in tags))


def compare_corpora(
    a: Corpus,
    b: Corpus,
    code: Annotated[str | None, typer.Option("--language", help="Needed for untagged text.")] = None,
    train: Train = None,
    channel_a: Annotated[Channel, typer.Option(help="The part of A, if it is CoNLL-U or NKJP.")] = "all",
    channel_b: Annotated[Channel, typer.Option(help="The part of B.")] = "all",
    seed: Annotated[int, typer.Option(min=0, help="The seed for drawing the samples.")] = 0,
    nj: Annotated[int, typer.Option(min=1, help="Processes that read NKJP.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Compare two corpora by their n-grams of tags. In the tables, S is corpus A and T is corpus B."""
    from morphgrid.tagging.comparison import compare

    formats = {path: guess_format(path) for path in (a, b)}
    tagged = [path for path in formats if formats[path] in get_args(TaggedFormat)]
    if code is None and len(tagged) < len(formats):
        raise UserError(f"{b if a in tagged else a} has no tags: give --language, so that it can be tagged.")
    codes = {code} if code else {guess_language(formats[path], path).code for path in tagged}
    if len(codes) > 1:
        raise UserError(f"{a} and {b} are in different languages, whose tags cannot be compared.")
    language = load_language(codes.pop())
    tagger = cache(lambda: _tagger(train, language))

    def read(path: Path, channel: Channel) -> Iterator[tuple[str, list[Tag]]]:
        if path in tagged:
            for sentence in _read([path], language, channel, nj):
                yield sentence.paragraph, list(map(language.parse_tag, sentence.tags))
            return
        with printed_remarks() as remarks:
            text = read_text(path, language, remarks, formats[path], channel)
            sentences = (
                (name, _segments(words, language)) for name, paragraph in text for words in paragraph
            )
            while batch := list(islice(sentences, _BATCH)):
                paragraphs, segments = zip(*batch, strict=True)
                yield from zip(paragraphs, tagger()(segments), strict=True)

    _print(compare(read(a, channel_a), read(b, channel_b), seed), as_json)


def evaluate_taggers(
    context: typer.Context, code: Code, train: Tagged, test: Tagged, as_json: AsJson = False
) -> None:
    """Print the accuracy of the built-in tagger, the CRF and the HMM, and of each smoothing of the HMM."""
    from morphgrid.tagging.evaluation import COLUMNS, accuracy, smoothing_table

    # The n-gram estimator's notes on its discounts would be repeated for each row.
    notes = logging.getLogger("morphgrid.ngram.discounts")
    context.call_on_close(partial(notes.setLevel, notes.level))
    notes.setLevel(logging.ERROR)
    language = load_language(code)
    training, testing = list(_read(train, language)), list(_read(test, language))
    known = {segment for sentence in training for segment in sentence.segments}
    taggers = {"built-in": language.tag} | {k: _trained(k, training, language) for k in get_args(TaggerKind)}
    table = [["tagger", "segments", "unknown", *COLUMNS]]
    for name, tagger in taggers.items():
        score = accuracy(testing, tagger([sentence.segments for sentence in testing]), language, known)
        table.append([name, str(score.all.segments), str(score.unknown.segments), *score.cells()])
    _print({"accuracy": table, "smoothing": smoothing_table(training, testing, language)}, as_json)


def _segments(spellings: Sequence[str], language: Language) -> list[str]:
    return [segment for word in spellings for segment in language.segments(language.plain(word))]


def _tagger(train: list[Path] | None, language: Language) -> Tagging:
    return _trained("crf", list(_read(train, language)), language) if train else language.tag


def _trained(kind: TaggerKind, sentences: list[TaggedSentence], language: Language) -> Tagging:
    from morphgrid.tagging.taggers import train_tagger

    with TemporaryDirectory() as folder:
        train_tagger(kind, sentences, language, Path(folder))
        return tag_function(language, Path(folder))


def _read(
    paths: Sequence[Path], language: Language, channel: Channel = "all", workers: int = 1
) -> Iterator[TaggedSentence]:
    for path in paths:
        format, left_out = guess_format(path), Counter[str]()
        with printed_remarks() as remarks:
            yield from read_tagged(
                format, path, [], [], language, channel=channel, workers=workers, left_out=left_out
            )
            remarks.extend(f"{path}: left out: {cause}: {count}" for cause, count in left_out.most_common())


def _print(tables: Mapping[str, list[list[str]]], as_json: bool) -> None:
    if as_json:
        objects = {name: [dict(zip(t[0], row, strict=True)) for row in t[1:]] for name, t in tables.items()}
        print(json.dumps(objects, ensure_ascii=False, indent=1))
        return
    for name, table in tables.items():
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        print(f"## {name.replace('_', ' ').capitalize()}\n")
        for row in (table[0], ["-" * width for width in widths], *table[1:]):
            print("|", " | ".join(map(str.ljust, row, widths)), "|")
        print()

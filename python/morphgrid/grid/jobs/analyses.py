"""Stage 10: tables about texts and taggers. tables.json gives each one's title and rows."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path

from morphgrid.files import own_lines, write_json
from morphgrid.grid.jobs.tags import read_corpora, tagging
from morphgrid.languages import load_language
from morphgrid.languages.base import Tag
from morphgrid.tagging import comparison
from morphgrid.tagging.evaluation import COLUMNS, accuracy, smoothing_table

_TITLES = {
    "corpora": "The corpora compared",
    "round_robin": "Tag n-grams whose frequencies differ at the 5 % level (Dziadzio et al.'s Table II)",
    "overlap": "Percentages of common units among the k most frequent n-grams (Dziadzio et al.'s Table III)",
    "typical": "The tag n-grams most typical of each side",
}


def compare(out: Path, speech: Path, text: Path, sides: str, seed: int) -> None:
    tables = comparison.compare(_sentences(speech), _sentences(text), seed)
    write_json(
        out / "tables.json", {name: [f"{_TITLES[name]}. {sides}", rows] for name, rows in tables.items()}
    )


def _sentences(folder: Path) -> Iterator[tuple[str, list[Tag]]]:
    """A deduplicated text has lost its paragraphs, so its samples are drawn by sentence."""
    tagged = (folder / "corpus.tsv").exists()
    paragraphs = (sentence.paragraph for sentence in read_corpora([folder])) if tagged else map(str, count())
    parsed = cache(lambda text: Tag(*text.split(":")))
    for paragraph, line in zip(paragraphs, own_lines(folder / "tags.txt"), strict=False):
        yield paragraph, list(map(parsed, line.replace("+", " ").split()))


def evaluate(
    out: Path, language: str, tagger: Path | None, train: Sequence[Path], test: Sequence[Path]
) -> None:
    tongue, training, testing = load_language(language), read_corpora(train), read_corpora(test)
    predicted = tagging(tongue, tagger)([sentence.segments for sentence in testing])
    score = accuracy(
        testing, predicted, tongue, {segment for sentence in training for segment in sentence.segments}
    )
    tables = {
        "accuracy": ["The accuracy of the recipe's tagger", [COLUMNS, score.cells()]],
        "smoothing": [
            "The HMM tagger's accuracy under each smoothing",
            smoothing_table(training, testing, tongue),
        ],
    }
    write_json(out / "tables.json", tables)

"""Stage 10: tables about texts and taggers. tables.json gives each one's title and rows."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count

from morphgrid.engine.task import Task, path_of
from morphgrid.files import own_lines, write_json
from morphgrid.languages import load_language
from morphgrid.languages.base import Tag
from morphgrid.pipeline import folders
from morphgrid.tagging.tag_files import read_tagged_sentences, tag_function

_TITLES = {
    "corpora": "The corpora compared",
    "round_robin": "Tag n-grams whose frequencies differ at the 5 % level (Dziadzio et al.'s Table II)",
    "overlap": "Percentages of common units among the k most frequent n-grams (Dziadzio et al.'s Table III)",
    "typical": "The tag n-grams most typical of each side",
}


class CompareCorpora(Task, folders.Tables):
    stage, cost = 10, 5

    speech: folders.Tags
    text: folders.Tags
    sides: str
    seed: int

    def run(self) -> None:
        from morphgrid.tagging.comparison import compare

        tables = compare(_sentences(self.speech), _sentences(self.text), self.seed).items()
        write_json(self.tables, {name: [f"{_TITLES[name]}. {self.sides}", rows] for name, rows in tables})


def _sentences(folder: folders.Tags) -> Iterator[tuple[str, list[Tag]]]:
    """Yield each sentence's paragraph and tags.

    A deduplicated text has lost its paragraphs, so there each sentence is a paragraph of its own.
    """
    tagged = read_tagged_sentences([folder.segments]) if folder.segments.exists() else None
    paragraphs = (sentence.paragraph for sentence in tagged) if tagged else map(str, count())
    parsed = cache(lambda text: Tag(*text.split(":")))
    for paragraph, line in zip(paragraphs, own_lines(folder.tags), strict=False):
        yield paragraph, list(map(parsed, line.replace("+", " ").split()))


class EvaluateTagger(Task, folders.Tables):
    stage, cost = 10, 30

    language: str
    tagger: folders.Tagger | None
    train: Sequence[folders.Tags]
    test: Sequence[folders.Tags]

    def run(self) -> None:
        from morphgrid.tagging.evaluation import COLUMNS, accuracy, smoothing_table

        language = load_language(self.language)
        train = read_tagged_sentences(corpus.segments for corpus in self.train)
        test = read_tagged_sentences(corpus.segments for corpus in self.test)
        predicted = tag_function(language, path_of(self.tagger))([s.segments for s in test])
        score = accuracy(test, predicted, language, {segment for s in train for segment in s.segments})
        table = ["The accuracy of the recipe's tagger", [COLUMNS, score.cells()]]
        hmm = ["The HMM tagger's accuracy under each smoothing", smoothing_table(train, test, language)]
        write_json(self.tables, {"accuracy": table, "smoothing": hmm})

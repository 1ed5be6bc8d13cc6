"""Stages 6 and 9: n-gram models over tags, and their scores for hypotheses."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from morphgrid.files import own_lines, read_json, write_json
from morphgrid.grid.jobs.timing import record_time
from morphgrid.languages.base import Tag
from morphgrid.ngram import estimate as estimation
from morphgrid.ngram.arpa import write_arpa
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import UNKNOWN


def estimate(out: Path, tags: Path, categories: list[str], order: int, smoothing: str) -> None:
    corpus = Corpus.from_sentences(_by_segment(tags, categories))
    model = estimation.estimate(count(corpus, order, [*corpus.vocabulary, UNKNOWN]), smoothing)
    model.save(out / "model")
    write_arpa(model, out / "lm.arpa")
    write_json(out / "categories.json", categories)


def score(out: Path, tags: Path, model: Path) -> None:
    lm = Model.load(model / "model")
    known = set(lm.vocabulary)
    tagged = _by_segment(tags, read_json(model / "categories.json"))
    scores = lm.score([tag if tag in known else UNKNOWN for tag in sentence] for sentence in tagged)
    write_json(out / "costs.json", {"tags": [-math.log(10) * float(row.sum()) for row in scores]})
    record_time(out, tags)


def by_word(folder: Path, categories: Iterable[str]) -> Iterator[list[str]]:
    """Each word's tags, with these categories alone."""
    fields = [i for i, name in enumerate(Tag._fields) if name == "pos" or name in categories]

    @cache
    def reduced(word: str) -> str:
        return "+".join(
            ":".join(filter(None, (tag.split(":")[i] for i in fields))) for tag in word.split("+")
        )

    return (list(map(reduced, line.split())) for line in own_lines(folder / "tags.txt"))


def _by_segment(folder: Path, categories: Iterable[str]) -> Iterator[list[str]]:
    return (" ".join(words).replace("+", " ").split() for words in by_word(folder, categories))

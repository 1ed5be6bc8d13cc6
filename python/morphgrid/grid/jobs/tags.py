"""Stages 6 and 9: n-gram models over part-of-speech tags, and their scores for hypotheses."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from morphgrid.files import own_lines, read_json, write_json, write_lines
from morphgrid.grid.jobs.timing import record_time
from morphgrid.languages import load_language
from morphgrid.languages.base import Tag
from morphgrid.ngram import estimate as estimation
from morphgrid.ngram.arpa import write_arpa
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.model import Model
from morphgrid.rescoring.nbest import NBest

UNSEEN = "<unk>"
_BATCH = 20_000


def tag_text(out: Path, language: str, text: Path) -> None:
    """The text is tagged in the form that hypotheses have, so that the tagger errs alike on both."""
    _write_tags(out, language, map(str.split, own_lines(text / "sentences.txt")))


def tag_lists(out: Path, language: str, lists: Path) -> None:
    _write_tags(out, language, (entry.words for entry in NBest.load(lists / "lists").hypotheses))
    record_time(out, lists)


def estimate(out: Path, tags: Path, categories: list[str], order: int, smoothing: str) -> None:
    corpus = Corpus.from_sentences(_read_tags(tags, categories))
    model = estimation.estimate(count(corpus, order, [*corpus.vocabulary, UNSEEN]), smoothing)
    model.save(out / "model")
    write_arpa(model, out / "lm.arpa")
    write_json(out / "categories.json", categories)


def score(out: Path, tags: Path, model: Path) -> None:
    lm = Model.load(model / "model")
    known = set(lm.vocabulary)
    tagged = _read_tags(tags, read_json(model / "categories.json"))
    scores = lm.score([[tag if tag in known else UNSEEN for tag in sentence] for sentence in tagged])
    write_json(out / "costs.json", {"tags": [-math.log(10) * float(row.sum()) for row in scores]})
    record_time(out, tags)


def _write_tags(out: Path, language: str, sentences: Iterator[Sequence[str]]) -> None:
    def lines() -> Iterator[str]:
        while batch := list(islice(sentences, _BATCH)):
            yield from (" ".join(map(":".join, tags)) for tags in load_language(language).tag(batch))

    write_lines(out / "tags.txt", lines())


def _read_tags(folder: Path, categories: Iterable[str]) -> Iterator[list[str]]:
    fields = [i for i, name in enumerate(Tag._fields) if name == "pos" or name in categories]
    for line in own_lines(folder / "tags.txt"):
        yield [":".join(filter(None, (tag.split(":")[i] for i in fields))) for tag in line.split()]

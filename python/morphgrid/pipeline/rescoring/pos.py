"""Rescoring by an n-gram model over tags."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from morphgrid.engine.task import Output, Task, path_of
from morphgrid.files import read_json, write_json
from morphgrid.languages import load_language
from morphgrid.ngram.arpa import write_arpa
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import UNKNOWN
from morphgrid.pipeline import folders
from morphgrid.pipeline.rescoring.settings import FromTags, OneWeight
from morphgrid.rescoring.nbest import NBest
from morphgrid.tagging.tag_files import read_tags, write_tags

if TYPE_CHECKING:
    from morphgrid.pipeline.rescoring.plan import RescoringPlan


class Pos(FromTags, OneWeight):
    """An n-gram model of part-of-speech tags."""

    reads_tagged_corpora = has_alpha = True

    @property
    def label(self) -> str:
        initials = "".join(name[0] for name in ("gender", "number", "case") if name in self.categories)
        return f"pos-{initials}" if initials else "pos"

    def costs(self, plan: "RescoringPlan", name: str, lists: folders.Lists, folder: str) -> folders.Costs:
        model = plan.add(f"rescoring/{name}", EstimateTagLm(tags=plan.tags(self.text), **self.tag_lm))
        tagging = TagLists(language=plan.study.language, tagger=plan.tagger(), lists=lists)
        tags = plan.add(f"{folder}/tags", tagging)
        return plan.add(f"{folder}/scores/{name}", ScoreTags(tags=tags, model=model))


class EstimateTagLm(Task):
    stage = 6
    model = Output("model")
    kept = Output("categories.json")

    tags: folders.Tags
    categories: Sequence[str]
    order: int
    smoothing: str

    def run(self) -> None:
        corpus = Corpus.from_sentences(_by_segment(self.tags.tags, self.categories))
        model = estimate(count(corpus, self.order, [*corpus.vocabulary, UNKNOWN]), self.smoothing)
        model.save(self.model)
        write_arpa(model, self.path / "lm.arpa")
        write_json(self.kept, self.categories)


class TagLists(Task, folders.Tags):
    stage, cost = 9, 4

    language: str
    tagger: folders.Tagger | None
    lists: folders.Lists

    def run(self) -> None:
        sentences = (entry.words for entry in NBest.load(self.lists.nbest).hypotheses)
        write_tags(self.tags, load_language(self.language), path_of(self.tagger), sentences)
        self.record_time(self.lists)


class ScoreTags(Task, folders.Costs):
    stage = 9

    tags: folders.Tags
    model: EstimateTagLm

    def run(self) -> None:
        lm = Model.load(self.model.model)
        known, tagged = set(lm.vocabulary), _by_segment(self.tags.tags, read_json(self.model.kept))
        scores = lm.score([tag if tag in known else UNKNOWN for tag in sentence] for sentence in tagged)
        write_json(self.costs, {"tags": [-math.log(10) * float(row.sum()) for row in scores]})
        self.record_time(self.tags)


def _by_segment(path: Path, categories: Iterable[str]) -> Iterator[list[str]]:
    """Yield each sentence's tags, one for each segment and not for each word."""
    return (" ".join(words).replace("+", " ").split() for words in read_tags(path, categories))

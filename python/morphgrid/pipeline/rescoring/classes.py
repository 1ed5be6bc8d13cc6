"""Rescoring by a class LM that is interpolated with a word LM."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from morphgrid.arrays import Floats
from morphgrid.engine.task import Output, Task
from morphgrid.files import read_json, read_table, write_json
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.model import Model
from morphgrid.pipeline import folders
from morphgrid.pipeline.rescoring.settings import FromTags
from morphgrid.rescoring.classes import ClassModel, interpolation_weight, train_class_model
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.vocabulary import rarest
from morphgrid.scoring.perplexity import perplexity
from morphgrid.tagging.tag_files import read_tags

if TYPE_CHECKING:
    from morphgrid.pipeline.rescoring.plan import RescoringPlan


class Classes(FromTags):
    """A class LM whose classes are tags, interpolated with a word LM."""

    def costs(self, plan: "RescoringPlan", name: str, lists: folders.Lists, folder: str) -> folders.Costs:
        text, tags = plan.text(self.text), plan.tags(self.text)
        model = plan.add(f"rescoring/{name}", EstimateClassLm(text=text, tags=tags, **self.tag_lm))
        weight = plan.add(f"interpolation/{name}", Interpolate(model=model, data=plan.speech()))
        return plan.add(f"{folder}/scores/{name}", ScoreClasses(lists=lists, model=model, weight=weight))


class EstimateClassLm(Task):
    stage, cost = 6, 5
    word_lm = Output("words")

    text: folders.Text
    tags: folders.Tags
    categories: Sequence[str]
    order: int
    smoothing: str

    def run(self) -> None:
        words = Corpus.load(self.text.corpus)
        tags = Corpus.from_sentences(read_tags(self.tags.tags, self.categories))
        train_class_model(self.path, words, tags, self.order, self.smoothing)
        estimate(count(words, self.order), "kneser-ney").save(self.word_lm)

    def scores(self, sentences: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
        """Return each word's log probability under the class model, and under the word model."""
        words = Model.load(self.word_lm).score_corpus(Corpus.from_sentences(sentences))
        return ClassModel(self.path).score(sentences), words


class Interpolate(Task):
    """Find the class LM's interpolation weight that gives dev the highest likelihood."""

    stage = 6
    share = Output("weight.json")

    model: EstimateClassLm
    data: folders.Speech

    def run(self) -> None:
        classes, words = self.model.scores(list(read_table(self.data.path / "dev/text").values()))
        write_json(self.share, weight := interpolation_weight(classes, words))
        before, after = (perplexity(scores.tolist()) for scores in (words, _mixed(classes, words, weight)))
        change = f"word perplexity on dev goes from {before:.0f} to {after:.0f}"
        self.notes.append(f"classes weigh {weight:.2f}; {change}")


class ScoreClasses(Task, folders.Costs):
    """Write two costs: the word LM's, and the change that interpolation with the class LM makes to it.

    If the cell's LM is that word LM, weights of 0 and 1 replace it with the interpolated model.
    """

    stage, cost = 9, 3

    lists: folders.Lists
    model: EstimateClassLm
    weight: Interpolate

    def run(self) -> None:
        sentences = [entry.words for entry in NBest.load(self.lists.nbest).hypotheses]
        classes, words = self.model.scores(sentences)
        change = np.nan_to_num(_mixed(classes, words, read_json(self.weight.share)) - words)
        words = np.nan_to_num(words, nan=rarest(Model.load(self.model.word_lm)))
        owners = np.repeat(np.arange(len(sentences)), [len(sentence) + 1 for sentence in sentences])
        word_lm, added = ((-math.log(10) * np.bincount(owners, part)).tolist() for part in (words, change))
        write_json(self.costs, {"word_lm": word_lm, "classes": added})
        self.record_time(self.lists)


def _mixed(classes: Floats, words: Floats, weight: float) -> Floats:
    return np.log10(weight * 10**classes + (1 - weight) * 10**words)

"""Stages 6 and 9: a class LM interpolated with a word LM, and its scores for hypotheses."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from morphgrid.arrays import Floats
from morphgrid.files import read_json, read_table, write_json
from morphgrid.grid.jobs.pos import by_word
from morphgrid.grid.jobs.timing import record_time
from morphgrid.ngram import estimate as estimation
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.model import Model
from morphgrid.rescoring.classes import ClassModel, interpolation_weight, train_class_model
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.vocabulary import rarest
from morphgrid.scoring.perplexity import perplexity


def estimate(out: Path, text: Path, tags: Path, categories: list[str], order: int, smoothing: str) -> None:
    words = Corpus.load(text / "corpus")
    train_class_model(out, words, Corpus.from_sentences(by_word(tags, categories)), order, smoothing)
    estimation.estimate(count(words, order), "kneser-ney").save(out / "words")


def interpolate(out: Path, model: Path, data: Path) -> list[str]:
    classes, words = _scores(model, list(read_table(data / "dev/text").values()))
    weight = interpolation_weight(classes, words)
    write_json(out / "weight.json", weight)
    before, after = (perplexity(scores.tolist()) for scores in (words, _mixed(classes, words, weight)))
    return [f"classes weigh {weight:.2f}; word perplexity on dev goes from {before:.0f} to {after:.0f}"]


def score(out: Path, lists: Path, model: Path, weight: Path) -> None:
    """Two measures: the word LM's cost, and what the interpolation changes in it.

    On a cell with that word LM, weights of 0 and 1 put the interpolated model in its place.
    """
    sentences = [entry.words for entry in NBest.load(lists / "lists").hypotheses]
    classes, words = _scores(model, sentences)
    change = np.nan_to_num(_mixed(classes, words, read_json(weight / "weight.json")) - words)
    words = np.nan_to_num(words, nan=rarest(Model.load(model / "words")))
    owners = np.repeat(np.arange(len(sentences)), [len(sentence) + 1 for sentence in sentences])
    measures = {"word_lm": words, "classes": change}
    write_json(
        out / "costs.json",
        {k: (-math.log(10) * np.bincount(owners, v)).tolist() for k, v in measures.items()},
    )
    record_time(out, lists)


def _scores(model: Path, sentences: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
    words = Model.load(model / "words").score_corpus(Corpus.from_sentences(sentences))
    return ClassModel(model).score(sentences), words


def _mixed(classes: Floats, words: Floats, weight: float) -> Floats:
    return np.log10(weight * 10**classes + (1 - weight) * 10**words)

"""Perplexity as SRILM defines it: unknown tokens are skipped, and sentence ends are scored."""

from dataclasses import dataclass

import numpy as np

from morphgrid.errors import UserError
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.model import Model


@dataclass(frozen=True)
class Perplexity:
    perplexity: float
    log10prob: float
    oov: int
    scored: int  # known tokens and sentence ends
    sentences: int


def perplexity(model: Model, corpus: Corpus) -> Perplexity:
    """Score the text with the model, skipping unknown tokens."""
    if not len(corpus):
        raise UserError("The text to score is empty: give a text with one sentence a line.")
    logprobs = model.score_corpus(corpus)
    known = logprobs[~np.isnan(logprobs)]
    total = float(known.sum())
    return Perplexity(10 ** (-total / len(known)), total, len(logprobs) - len(known), len(known), len(corpus))

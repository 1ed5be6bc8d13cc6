"""Our models are SRILM's, n-gram by n-gram."""

import csv

import numpy as np
import pytest

from morphgrid.ngram.arpa import read_arpa
from morphgrid.ngram.corpus import read_corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.perplexity import perplexity
from morphgrid.ngram.prune import prune

MODELS = [
    "words.kneser-ney",
    "words.kneser-ney-original",
    "words.good-turing",
    "words.witten-bell",
    "words.additive",
    "tags.witten-bell",
    "tags.witten-bell-backoff",
    "words.good-turing.pruned",
]


@pytest.mark.parametrize("name", MODELS)
def test_a_model_has_the_ngrams_weights_and_perplexity_of_srilm(shared, name):
    folder = shared / "reference" / "srilm"
    text, smoothing, *pruned = name.split(".")
    ours = estimate(count(read_corpus(folder / f"{text}.train.txt"), 3), smoothing)
    if pruned:
        ours = prune(ours, threshold=1e-5)
    theirs = read_arpa(folder / f"{name}.arpa.gz")
    assert ours.vocabulary == theirs.vocabulary
    np.testing.assert_array_equal(ours.keys, theirs.keys)
    np.testing.assert_allclose(ours.logprobs, theirs.logprobs, atol=1e-5)
    # SRILM finds a back-off weight by subtracting in single precision.
    np.testing.assert_allclose(ours.backoffs, theirs.backoffs, atol=1e-3)

    with (folder / "perplexity.tsv").open(encoding="utf-8") as file:
        row = next(row for row in csv.DictReader(file, delimiter="\t") if row["model"] == name)
    for model in ours, theirs:
        result = perplexity(model, read_corpus(folder / f"{text}.test.txt"))
        assert (result.scored, result.oov) == (int(row["scored"]), int(row["oov"]))
        assert result.log10prob == pytest.approx(float(row["log10prob"]), rel=1e-6)
        assert result.perplexity == pytest.approx(float(row["perplexity"]), rel=1e-5)

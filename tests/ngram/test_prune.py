import numpy as np
import pytest

from morphgrid.errors import UserError
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.names import SMOOTHINGS
from morphgrid.ngram.prune import prune


@pytest.fixture(scope="module")
def model(make_text):
    return estimate(count(Corpus.from_sentences(make_text(0)), 4), "good-turing")


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize(("order", "size"), [(2, 40), (3, 3), (5, 12), (10, 5)])
def test_every_history_of_a_pruned_model_sums_to_one(make_text, assert_sums_to_one, smoothing, order, size):
    full = estimate(count(Corpus.from_sentences(make_text(order, size)), order), smoothing)
    for pruned in prune(full, 1e-4), prune(full, 1), prune(full, size=sum(full.sizes) // 2):
        assert sum(pruned.sizes) < sum(full.sizes)
        assert_sums_to_one(pruned)


def test_pruning_to_a_size_gives_that_size_and_the_ngrams_that_a_threshold_gives(model):
    for size in 100, 333, 1000:
        assert sum(prune(model, size=size).sizes) == size
    by_threshold = prune(model, 1e-3)
    np.testing.assert_array_equal(prune(model, size=sum(by_threshold.sizes)).keys, by_threshold.keys)


def test_unigrams_outlast_any_size_and_the_log_says_so(model, caplog):
    assert prune(model, size=1).sizes == [model.sizes[0], 0, 0, 0]
    assert "Keeping all" in caplog.text


def test_a_negative_threshold_is_refused(model):
    with pytest.raises(UserError, match="0 or more"):
        prune(model, -1)

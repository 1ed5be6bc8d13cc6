import numpy as np
import pytest

from morphgrid.errors import UserError
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.mix import fit_weights, mix
from morphgrid.ngram.names import SMOOTHINGS
from morphgrid.ngram.prune import prune


def train(text, order, smoothing="kneser-ney"):
    return estimate(count(Corpus.from_sentences(text), order), smoothing)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("sizes", [(3, 3, 3), (12, 40, 25)])
def test_every_history_of_a_mixture_sums_to_one(make_text, assert_sums_to_one, smoothing, sizes):
    a, b, c = (train(make_text(n, size), n, smoothing) for n, size in zip((1, 3, 6), sizes, strict=True))
    assert_sums_to_one(mix([a, b, prune(c, 1e-4)], [0.2, 0.5, 0.3]))


def test_a_listed_ngram_has_the_weighted_sum_of_its_probabilities(make_text):
    first, second = make_text(0, size=20), make_text(1, size=40)
    a, b = train(first, 3), train(second, 3)
    scores = [np.concatenate(model.score(first + second)) for model in (a, b, mix([a, b], [0.3, 0.7]))]
    assert np.isnan(scores[0]).any()
    in_a, in_b, in_mixture = np.nan_to_num(10 ** np.array(scores))
    np.testing.assert_allclose(in_mixture, 0.3 * in_a + 0.7 * in_b, rtol=1e-5)


def test_fitted_weights_beat_all_others_on_their_text(make_text):
    models = [train(make_text(0, size=20), 2), train(make_text(1, size=40), 3)]
    text = make_text(2, size=20) + make_text(3, size=45, sentences=50)
    table = np.nan_to_num([10 ** np.concatenate(model.score(text)) for model in models])
    table = table[:, table.any(axis=0)]
    grid = np.linspace(0.001, 0.999, 999)
    best = max(grid, key=lambda w: np.log([w, 1 - w] @ table).sum())
    assert fit_weights(models, Corpus.from_sentences(text)) == pytest.approx([best, 1 - best], abs=1e-3)


@pytest.mark.parametrize("weights", [[1], [0.5, 0.6], [1.5, -0.5], [np.nan, 1]])
def test_weights_that_are_no_distribution_are_refused(weights):
    with pytest.raises(UserError, match="sum to 1"):
        mix([train([["а"]], 2)] * 2, weights)

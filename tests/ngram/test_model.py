import numpy as np
import pytest

from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.model import Model
from morphgrid.ngram.prune import prune


@pytest.fixture(scope="module", params=[(1, 0), (2, 0), (4, 0), (5, 2e-4)])
def model(request, make_text):
    order, threshold = request.param
    return prune(estimate(count(Corpus.from_sentences(make_text(0)), order), "kneser-ney"), threshold)


def test_scores_follow_the_back_off_recursion(model, make_text):
    table = {
        tuple(model.vocabulary[t] for t in row): (float(model.logprobs[node]), float(model.backoffs[node]))
        for order, level in enumerate(model.levels, 1)
        for node, row in enumerate(model.ngrams(level, order), level.start)
    }

    def logprob(ngram):
        if ngram in table:
            return table[ngram][0]
        return table.get(ngram[:-1], (0, 0))[1] + logprob(ngram[1:]) if ngram else np.nan

    text = [[], *make_text(1, size=35), *make_text(0)[:20]]
    scores = model.score(text)
    assert np.isnan(np.concatenate(scores)).any()
    for words, found in zip(text, scores, strict=True):
        framed = ("<s>", *words, "</s>")
        np.testing.assert_allclose(
            found, [logprob(framed[: i + 1]) for i in range(1, len(framed))], atol=1e-9
        )


def test_an_unknown_token_gives_nan_and_the_empty_history(model):
    logprobs, states = model.advance(np.array([model.start]), model.ids(["нет"]))
    assert np.isnan(logprobs[0])
    assert states[0] == 0


def test_no_sentences_have_no_scores(model):
    assert model.score([]) == []


def test_histories_that_differ_only_beyond_what_the_model_lists_share_a_state():
    model = estimate(count(Corpus.from_sentences([list("abc"), list("dbe")]), 3), "witten-bell")

    def state(tokens):
        states = np.array([model.start])
        for token in model.ids(tokens):
            _, states = model.advance(states, np.array([token]))
        return states[0]

    assert state("cb") == state("eb") != state("ab") == state("cab") != state("db")


def test_mass_is_the_sum_over_the_subset(model):
    random, size = np.random.default_rng(0), len(model.vocabulary)
    states = random.integers(0, model.levels[-1].start, 300)
    logprobs, _ = model.advance(np.repeat(states, size), np.tile(np.arange(size), len(states)))
    for share in 0, 0.3, 1:
        subset = random.random(size) < share
        expected = (10 ** logprobs.reshape(-1, size))[:, subset].sum(axis=1)
        np.testing.assert_allclose(model.mass(states, subset), expected, atol=1e-12)


def test_a_saved_model_scores_and_saves_alike(model, make_text, tmp_path):
    model.save(tmp_path / "a")
    loaded = Model.load(tmp_path / "a")
    loaded.save(tmp_path / "b")
    assert (loaded.order, loaded.sizes, loaded.start) == (model.order, model.sizes, model.start)
    np.testing.assert_array_equal(*(np.concatenate(m.score(make_text(2))) for m in (model, loaded)))
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()


def test_special_symbols_inside_a_text_are_ordinary_tokens():
    odd, plain = ["</s>", "<s>", r"\<s>", "#0", "<eps>", "<UNK>", "<s>"], list("abcdefb")
    models = [estimate(count(Corpus.from_sentences([words]), 3), "witten-bell") for words in (odd, plain)]
    np.testing.assert_allclose(models[0].score([odd[::-1]]), models[1].score([plain[::-1]]))
    assert list(models[1].ids(["<s>", "</s>"])) == [-1, -1]

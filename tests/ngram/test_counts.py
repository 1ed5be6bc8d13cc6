from collections import Counter

import numpy as np
import pytest

from morphgrid.errors import UserError
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import Counts, count
from morphgrid.ngram.trie import whole_trie


@pytest.mark.parametrize("seed", range(3))
def test_saved_counts_are_those_of_a_sliding_window(make_text, tmp_path, seed):
    text = [*make_text(seed), []]
    count(Corpus.from_sentences(text), 10).save(tmp_path)
    counts = Counts.load(tmp_path)
    framed = [("<s>", *words, "</s>") for words in text]
    levels, frequencies = whole_trie(counts, 10)
    names, below = [*counts.vocabulary, None], [()]
    for n, level in enumerate(levels, 1):
        ngrams = [(*below[h], names[t]) for h, t in zip(level.history, level.token, strict=True)]
        expected = Counter(s[i : i + n] for s in framed for i in range(len(s) - n + 1))
        del expected[("<s>",)]
        assert {g: c for g, c in zip(ngrams, frequencies[n - 1], strict=True) if c} == expected
        assert [below[s] for s in level.suffix] == [g[1:] for g in ngrams]
        below = ngrams


def test_ngrams_that_leave_a_fixed_vocabulary_are_not_counted():
    counts = count(Corpus.from_sentences([["a", "x", "b", "y"]]), 2, ["b", "a", "c", "a", "<s>", "</s>"])
    assert counts.vocabulary == ["</s>", "<s>", "a", "b", "c"]
    unigrams, bigrams = whole_trie(counts, 2)[1]
    np.testing.assert_array_equal(unigrams[:5], [1, 0, 1, 1, 0])
    assert bigrams.sum() == 1


@pytest.mark.parametrize(
    ("text", "order", "message"),
    [([], 3, "empty"), ([["a"]], 0, "1 to 10"), ([["a"]], 11, "1 to 10"), ([["a b"]], 2, "holds a space")],
)
def test_what_cannot_be_counted_is_refused(text, order, message):
    with pytest.raises(UserError, match=message):
        count(Corpus.from_sentences(text), order)

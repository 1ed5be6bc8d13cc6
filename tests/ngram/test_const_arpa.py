import numpy as np
import pytest

from morphgrid import kaldi
from morphgrid.ngram.arpa import write_arpa
from morphgrid.ngram.const_arpa import write_const_arpa
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.model import Model
from morphgrid.ngram.prune import prune


@pytest.mark.parametrize("unknown", [False, True])
@pytest.mark.parametrize(("order", "threshold"), [(1, None), (2, None), (4, None), (4, 1e-3), (3, 1.0)])
def test_the_constant_form_has_the_bytes_that_kaldi_writes(make_text, tmp_path, order, threshold, unknown):
    text = make_text(order) + [["с1", "<unk>"]] * unknown
    model = estimate(count(Corpus.from_sentences(text), order), "kneser-ney", order)
    model = prune(model, threshold, None) if threshold else model
    shuffled = 1 + np.random.default_rng(order).permutation(2 * len(model.vocabulary))
    numbers = dict(zip(model.vocabulary, shuffled.tolist(), strict=False))
    write_const_arpa(model, numbers, tmp_path / "ours")

    tokens = [str(numbers[token]) for token in model.vocabulary]
    write_arpa(Model(tokens, model.sizes, model.keys, model.logprobs, model.backoffs), tmp_path / "arpa")
    symbols = {"bos": "<s>", "eos": "</s>", "unk": "<unk>"}
    options = [f"--{name}-symbol={numbers[own]}" for name, own in symbols.items() if own in numbers]
    kaldi.run("arpa-to-const-arpa", *options, tmp_path / "arpa", tmp_path / "kaldi")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "kaldi").read_bytes()

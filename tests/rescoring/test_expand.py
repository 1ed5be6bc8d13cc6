import math
import random

import numpy as np
import pytest

from morphgrid.ngram.arpa import write_arpa
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.rescoring import lattice
from morphgrid.rescoring.expand import NgramScorer, rescore
from morphgrid.rescoring.lattice import read_lattices

SYMBOLS = ["<eps>", *(f"t{token}" for token in range(1, 14)), "#0", "<s>", "</s>"]


def train(order, tokens=SYMBOLS[1:14]):
    rng = random.Random(order)
    weights = [1 / rank for rank in range(1, len(tokens) + 1)]
    sentences = [rng.choices(tokens, weights, k=rng.randint(1, 6)) for _ in range(400)]
    return estimate(count(Corpus.from_sentences(sentences), order), "witten-bell")


def scored(paths, model, symbols=SYMBOLS):
    """The paths with the model's cost added, without those that hold a token that it lacks."""
    expected = {}
    for name, entries in paths.items():
        scores = model.score([symbols[token] for token in tokens] for tokens, _, _ in entries)
        for (tokens, graph, acoustic), score in zip(entries, scores, strict=True):
            if not np.isnan(score).any():
                expected.setdefault(name, []).append((tokens, graph - math.log(10) * score.sum(), acoustic))
    return expected


def cheapest(paths, lm_weight=1):
    least = {}
    for name, entries in paths.items():
        for tokens, graph, acoustic in entries:
            least[name, tokens] = min(least.get((name, tokens), math.inf), graph + acoustic / lm_weight)
    return least


def best(paths, lm_weight):
    return {name: min(g + a / lm_weight for _, g, a in entries) for name, entries in paths.items()}


def widely(lattices, model, symbols=SYMBOLS):
    return rescore(lattices, NgramScorer(model, symbols), 8, math.inf, 1000)


@pytest.mark.parametrize("order", [1, 2, 4])
def test_with_wide_limits_every_path_gains_its_exact_cost(sample, paths_of, order):
    model = train(order)
    found, expected = paths_of(widely(sample.lattices, model)), scored(sample.paths, model)
    assert cheapest(found) == pytest.approx(cheapest(expected), abs=1e-4)
    assert list(map(len, found.values())) == list(map(len, expected.values()))


def test_paths_with_a_token_that_the_model_lacks_are_dropped(sample, paths_of):
    model = train(3, SYMBOLS[1:10])
    expected = scored(sample.paths, model)
    assert len(expected) < len(sample.paths)
    assert cheapest(paths_of(widely(sample.lattices, model))) == pytest.approx(cheapest(expected), abs=1e-4)


def test_a_token_that_the_model_lacks_counts_as_unk_if_there_is_one(sample, paths_of):
    model = train(3, [*SYMBOLS[1:10], "<unk>"])
    expected = scored(sample.paths, model, SYMBOLS[:10] + ["<unk>"] * 4)
    assert cheapest(paths_of(widely(sample.lattices, model))) == pytest.approx(cheapest(expected), abs=1e-4)


def test_rescoring_after_kaldi_removed_the_first_pass_is_kaldis_rescoring(sample, paths_of, kaldi, tmp_path):
    model = train(4)
    write_arpa(train(3), tmp_path / "first.arpa")
    write_arpa(model, tmp_path / "new.arpa")
    table = "".join(f"{symbol} {number}\n" for number, symbol in enumerate(SYMBOLS))
    (tmp_path / "words.txt").write_text(table, encoding="utf-8")
    arpa = (tmp_path / "new.arpa").read_text(encoding="utf-8")
    numbers = {symbol: str(number) for number, symbol in enumerate(SYMBOLS)}
    lines = (" ".join(numbers.get(field, field) for field in line.split()) for line in arpa.splitlines())
    # Kaldi's constant ARPA is built from token ids.
    (tmp_path / "new.int").write_text("\n".join(lines) + "\n", encoding="utf-8")
    bare = kaldi(
        "arpa2fst --disambig-symbol='#0' --read-symbol-table=words.txt first.arpa |"
        "fstproject --project_type=output > G.fst;"
        "lattice-lmrescore ark:lat G.fst ark:- |"
        "lattice-lmrescore --lm-scale=-1 ark:- G.fst ark,t:- | tee bare"
    )
    theirs = kaldi(
        "arpa-to-const-arpa --bos-symbol=15 --eos-symbol=16 new.int new.carpa;"
        "lattice-lmrescore-const-arpa ark:bare new.carpa ark,t:-"
    )
    found = cheapest(paths_of(widely(read_lattices(bare), model)))
    assert found == pytest.approx(cheapest(paths_of(read_lattices(theirs))), abs=5e-3)
    assert found == pytest.approx(cheapest(scored(sample.paths, model)), abs=5e-3)


@pytest.mark.parametrize(("beam", "histories"), [(0, 1), (0, 5), (3, 2), (math.inf, 1)])
def test_narrow_limits_leave_every_utterance_a_path_and_every_path_its_cost(
    sample, paths_of, beam, histories
):
    model = train(4)
    found = paths_of(rescore(sample.lattices, NgramScorer(model, SYMBOLS), 8, beam, histories))
    expected = scored(sample.paths, model)
    assert found.keys() == expected.keys()
    assert sum(map(len, found.values())) < sum(map(len, expected.values()))
    for name, entries in found.items():
        for tokens, graph, acoustic in entries:
            assert any((t, a) == (tokens, acoustic) and abs(g - graph) < 1e-4 for t, g, a in expected[name])


def test_modest_limits_keep_the_best_path(sample, paths_of):
    model = train(4)
    found = paths_of(rescore(sample.lattices, NgramScorer(model, SYMBOLS), 8, 4, 8))
    assert best(found, 8) == pytest.approx(best(scored(sample.paths, model), 8), abs=1e-4)


def test_a_rescored_lattice_does_not_depend_on_the_other_utterances(sample, tmp_path, monkeypatch):
    scorer = NgramScorer(train(3), SYMBOLS)
    rescore(sample.lattices, scorer, 8, 3, 2).save(tmp_path / "together")
    monkeypatch.setattr(lattice, "BATCH_ARCS", 1)
    rescore(sample.lattices, scorer, 8, 3, 2).save(tmp_path / "alone")
    assert (tmp_path / "together").read_bytes() == (tmp_path / "alone").read_bytes()


class Free:
    """A model that adds no cost."""

    start = 0

    def advance(self, states, tokens):
        return np.zeros(len(tokens)), states

    def finish(self, states):
        return np.zeros(len(states))


def test_the_beam_keeps_what_kaldis_pruning_keeps(sample, paths_of, kaldi):
    found = paths_of(rescore(sample.lattices, Free(), 8, 4.01, 1))
    theirs = paths_of(
        read_lattices(kaldi("lattice-prune --acoustic-scale=0.125 --beam=4.01 ark:lat ark,t:-"))
    )
    assert cheapest(found) == cheapest(theirs)
    assert len(cheapest(found)) < len(cheapest(sample.paths))

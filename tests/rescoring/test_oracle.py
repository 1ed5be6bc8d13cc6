import random

import kaldialign
import pytest

from morphgrid.rescoring import lattice
from morphgrid.rescoring.oracle import oracle_errors
from morphgrid.rescoring.search import words_of


@pytest.mark.parametrize(("seed", "batch_arcs"), [(0, 1), (1, 100), (2, 10**6), (3, 10**6)])
def test_the_oracle_is_the_least_word_distance_of_any_path(sample, seed, batch_arcs, monkeypatch):
    monkeypatch.setattr(lattice, "BATCH_ARCS", batch_arcs)
    rng = random.Random(seed)
    references = {
        name: ["".join(rng.choices("аб", k=rng.randint(1, 4))) for _ in range(rng.randint(0, 5))]
        for name in [*sample.names[1:], "undecoded"]
    }
    expected = {name: len(words) for name, words in references.items()}
    for name in sample.paths.keys() & references.keys():
        sequences = {words_of(tokens, sample.spellings) for tokens, _, _ in sample.paths[name]}
        expected[name] = min(
            kaldialign.edit_distance(references[name], words)["total"] for words in sequences
        )
    assert oracle_errors(sample.lattices, sample.spellings, references) == expected


def test_any_path_of_the_lattice_is_found_without_error(sample):
    rng = random.Random(0)
    references = {
        name: words_of(rng.choice(paths)[0], sample.spellings) for name, paths in sample.paths.items()
    }
    assert set(oracle_errors(sample.lattices, sample.spellings, references).values()) == {0}


def test_the_oracle_of_whole_words_is_kaldis(sample, kaldi, tmp_path):
    rng = random.Random(0)
    references = {name: [str(rng.randint(1, 13)) for _ in range(rng.randint(1, 6))] for name in sample.paths}
    text = "".join(f"{name} {' '.join(words)}\n" for name, words in references.items())
    (tmp_path / "ref").write_text(text, encoding="utf-8")
    lines = kaldi("lattice-oracle ark:lat ark:ref ark:/dev/null ark,t:-")
    found = oracle_errors(sample.lattices, ["", *(f"{token} " for token in range(1, 14))], references)
    assert found == {name: int(errors) for name, errors in map(str.split, lines)}

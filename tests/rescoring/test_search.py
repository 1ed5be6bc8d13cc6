import pytest

from morphgrid.rescoring import lattice
from morphgrid.rescoring.lattice import read_lattices
from morphgrid.rescoring.search import best_paths, nbest, words_of

WEIGHTS = [(1, 0), (8, 0), (16, -1.5), (32, 2)]


def least_costs(paths, spellings, lm_weight, penalty, key):
    least = {}
    for tokens, graph, acoustic in paths:
        cost = acoustic / lm_weight + graph + penalty * sum(" " in spellings[token] for token in tokens)
        least[key(tokens)] = min(cost, least.get(key(tokens), cost))
    return least


def test_the_best_path_is_the_cheapest_of_all(sample):
    for weights, found in zip(WEIGHTS, best_paths(sample.lattices, sample.spellings, WEIGHTS), strict=True):
        assert list(found) == list(sample.paths)
        for name, paths in sample.paths.items():
            least = least_costs(paths, sample.spellings, *weights, key=tuple)
            assert least[found[name]] == min(least.values())


def test_the_best_path_is_kaldis(sample, kaldi):
    lines = kaldi(f"lattice-best-path --acoustic-scale={1 / 13.7} ark:lat ark,t:-")
    expected = {name: tuple(map(int, tokens)) for name, *tokens in map(str.split, lines)}
    (found,) = best_paths(sample.lattices, sample.spellings, [(13.7, 0)])
    assert found.keys() == expected.keys()
    for name, paths in sample.paths.items():
        least = least_costs(paths, sample.spellings, 13.7, 0, key=tuple)
        assert least[found[name]] == least[expected[name]]


@pytest.mark.parametrize("n", [1, 2, 7, 1000])
@pytest.mark.parametrize("weights", WEIGHTS[1:3])
def test_lists_hold_the_best_distinct_word_sequences(sample, n, weights):
    lists = nbest(sample.lattices, sample.spellings, n, *weights)
    assert list(lists) == list(sample.paths)
    for name, paths in sample.paths.items():
        least = least_costs(paths, sample.spellings, *weights, key=lambda t: words_of(t, sample.spellings))
        assert len({entry.words for entry in lists[name]}) == len(lists[name])
        assert [least[entry.words] for entry in lists[name]] == sorted(least.values())[:n]
        for entry in lists[name]:
            path = entry.tokens, entry.graph, entry.acoustic
            assert path in paths
            assert least_costs([path], sample.spellings, *weights, key=len) == {
                len(path[0]): least[entry.words]
            }


def test_lists_of_whole_words_are_kaldis(sample, kaldi, paths_of):
    theirs = kaldi(
        "lattice-determinize --acoustic-scale=0.125 --beam=1000 ark:lat ark:- |"
        "lattice-to-nbest --acoustic-scale=0.125 --n=5 ark:- ark,t:-"
    )
    expected = {
        name: graph + acoustic / 8 for name, [(_, graph, acoustic)] in paths_of(read_lattices(theirs)).items()
    }
    lists = nbest(sample.lattices, ["", *(f"{token} " for token in range(1, 20))], 5, 8, 0)
    found = {
        f"{name}-{rank}": entry.graph + entry.acoustic / 8
        for name, entries in lists.items()
        for rank, entry in enumerate(entries, 1)
    }
    assert found == pytest.approx(expected, abs=1e-3)


def test_a_billion_cuts_of_the_same_words_do_not_hide_the_second_best():
    lines = ["u"]
    for state in range(0, 60, 2):
        lines += [f"{state} {state + 1} 1", f"{state + 1} {state + 2} 2", f"{state} {state + 2} 3"]
    lists = nbest(read_lattices([*lines, "0 60 2 9,0,", "60"]), ["", "к", "от ", "кот "], 2, 10, 0)
    assert [entry.words for entry in lists["u"]] == [("кот",) * 30, ("от",)]


def test_ties_do_not_depend_on_the_other_utterances(sample, monkeypatch):
    lattices = read_lattices(
        line.rsplit("\t", 1)[0] if "," in line else line for line in sample.text.split("\n")
    )

    def search():
        return best_paths(lattices, sample.spellings, WEIGHTS), nbest(lattices, sample.spellings, 3, 8, 0)

    together = search()
    monkeypatch.setattr(lattice, "BATCH_ARCS", 1)
    assert search() == together

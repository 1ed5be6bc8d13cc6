"""Our graphs have the paths and costs of those that Kaldi's programs compose from the same parts."""

import math
import random
import re
import subprocess
from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from morphgrid import kaldi
from morphgrid.errors import MorphgridError
from morphgrid.fst_arrays import Fst, make_arcs, read_fst, write_fst
from morphgrid.graphs.branches import END, branch
from morphgrid.graphs.lexicon_grammar import compose
from morphgrid.units.lang import write_lang
from morphgrid.units.lexicon import Path
from morphgrid.units.marks import AFTER_PREFIX, EDGE, INSIDE, WORD_TAG
from morphgrid.units.phone_set import PhoneSet

PHONES = PhoneSet([["a0", "a1"], ["k"], ["t"]])
SOUNDS = ["a0", "a1", "k", "t"]
KALDI_GRAPH = r"""
arpa2fst --disambig-symbol='#0' --read-symbol-table=lang/words.txt lm.arpa | fstarcsort >G.fst
fstcompose lang/L_disambig.fst G.fst |
  fstcomposecontext --context-size=$0 --central-position=$1 \
    --read-disambig-syms=lang/phones/disambig.int windows |
  fstarcsort >CLG.fst
make-h-transducer --disambig-syms-out=marks windows model/tree model/final.mdl | fstcompose - CLG.fst |
  fstrmsymbols marks | add-self-loops --self-loop-scale=0.1 model/final.mdl - kaldi.fst
"""


def random_lang(rng, folder, kind):
    """Few phones and short tokens, so that many sound alike or begin one another."""
    places = {
        "words": [(EDGE, EDGE)],
        "affixes": [
            (EDGE, AFTER_PREFIX),
            (AFTER_PREFIX, INSIDE),
            (EDGE, INSIDE),
            (INSIDE, EDGE),
            (EDGE, EDGE),
        ],
    }.get(kind, list(product((EDGE, INSIDE), repeat=2)))
    symbols = [f"w{n}" for n in range(14)]
    paths = [
        Path(symbol, place, tuple(rng.choices(SOUNDS, k=rng.randint(1, 4))), rng.choice([1, 1, 0.3]))
        for n, symbol in enumerate(symbols)
        for place in [places[n % len(places)], *rng.choices(places, k=rng.randint(0, 2))]
    ]
    symbols += [WORD_TAG] * (kind == "tag")
    write_lang(folder, PHONES, symbols, paths, aligning=False)
    return symbols


def random_trigram(rng, symbols):
    """The last token of the lexicon but one is left out."""
    known = [*symbols[:-2], symbols[-1], "</s>"]
    orders = [[("<s>",), *((symbol,) for symbol in known)]]
    for _ in range(2):
        histories = [gram for gram in orders[-1] if gram[-1] != "</s>" and rng.random() < 0.6]
        orders.append([(*history, symbol) for history in histories for symbol in rng.sample(known, 3)])
    lines = ["\\data\\", *(f"ngram {n}={len(grams)}" for n, grams in enumerate(orders, 1))]
    for n, grams in enumerate(orders, 1):
        lines += ["", f"\\{n}-grams:"]
        for gram in grams:
            backoff = f"\t{rng.uniform(-1, 0.1):.4f}" * (n < 3 and gram[-1] != "</s>")
            lines.append(f"{rng.uniform(-3, -0.2):.4f}\t{' '.join(gram)}{backoff}")
    return "\n".join([*lines, "", "\\end\\", ""])


def random_tree(rng, width, centre):
    senones = iter(range(10_000))

    def node(depth):
        if not depth:
            return f"CE {next(senones)}"
        yes = " ".join(str(phone) for phone in range(len(PHONES.symbols)) if rng.random() < 0.5)
        return f"SE {rng.randrange(width)} [ {yes} ] {{ {node(depth - 1)} {node(rng.randrange(depth))} }}"

    def states(count, depth):
        return f"TE -1 {count} ( {' '.join(node(depth) for _ in range(count))} )"

    root = f"SE {centre} [ 1 ] {{ {states(5, 0)} {states(3, 4)} }}"
    return f"ContextDependency {width} {centre} ToPdf {root} EndContextDependency "


def random_parts(folder, seed, kind, width, centre):
    rng, model = random.Random(seed), folder / "model"
    (folder / "lm.arpa").write_text(random_trigram(rng, random_lang(rng, folder / "lang", kind)))
    model.mkdir()
    (model / "phones.txt").write_bytes((folder / "lang/phones.txt").read_bytes())
    (model / "tree").write_text(random_tree(rng, width, centre))
    flat = kaldi.run(
        "gmm-init-model-flat", "--binary=false", model / "tree", folder / "lang/topo", "-"
    ).decode()
    trained = re.sub(
        r"(?<=<LogProbs>).*(?=</LogProbs>)",
        lambda found: re.sub(r"-[\d.]+", lambda _: f"{rng.uniform(-3, -0.3):.4f}", found[0]),
        flat,
        flags=re.DOTALL,
    )
    (model / "final.mdl").write_text(trained)


class Graph:
    def __init__(self, path):
        fst = read_fst(path)
        self.start, self.finals, self.arcs = fst.start, fst.finals.tolist(), defaultdict(list)
        for source, arc in zip(fst.sources.tolist(), fst.arcs.tolist(), strict=True):
            self.arcs[source].append(arc)

    def random_labels(self, rng):
        """The transition-ids of a short path, which may lead nowhere."""
        state, labels = self.start, []
        while self.arcs[state] and len(labels) < 70:
            if self.finals[state] < math.inf and rng.random() < 0.7:
                break
            label, _, _, state = rng.choice(self.arcs[state])
            labels += [label] * (label > 0)
        return labels

    def sentences(self, labels):
        """The least cost of each sequence of words that these transition-ids spell."""
        alive = self._closed({(self.start, ()): 0.0})
        for label in labels:
            alive = self._closed(self._step(alive, label, {}))
        found = defaultdict(lambda: math.inf)
        for (state, words), cost in alive.items():
            if self.finals[state] < math.inf:
                found[words] = min(found[words], cost + self.finals[state])
        return dict(found)

    def _step(self, alive, wanted, result):
        for (state, words), so_far in alive.items():
            for label, word, cost, target in self.arcs[state]:
                if label == wanted:
                    key = target, words + (word,) * (word > 0)
                    result[key] = min(result.get(key, math.inf), so_far + cost)
        return result

    def _closed(self, alive):
        while (more := self._step(alive, 0, dict(alive))) != alive:
            alive = more
        return alive


def our_graph(folder):
    kaldi.step("make_graph", folder / "lang", folder / "lm.arpa", folder / "model", folder / "graph")
    kaldi.run("fstconvert", "--fst_type=vector", folder / "graph/HCLG.fst", folder / "ours.fst")
    return Graph(folder / "ours.fst")


def assert_like_kaldis(folder, ours, width, centre):
    command = ["bash", "-eo", "pipefail", "-c", KALDI_GRAPH, str(width), str(centre)]
    subprocess.run(command, cwd=folder, check=True)
    theirs, rng, seen = Graph(folder / "kaldi.fst"), random.Random(0), set()
    assert all(math.isfinite(cost) for arcs in ours.arcs.values() for _, _, cost, _ in arcs)
    for graph in [ours, theirs] * 120:
        labels = graph.random_labels(rng)
        expected = {words: cost for words, cost in theirs.sentences(labels).items() if cost < math.inf}
        assert ours.sentences(labels) == pytest.approx(expected, abs=2e-3)
        seen |= expected.keys()
    assert len(seen) > 20


@pytest.mark.parametrize(
    ("seed", "kind", "width", "centre"),
    [
        (0, "words", 3, 1),
        (1, "pieces", 3, 1),
        (2, "tag", 3, 1),
        (3, "affixes", 3, 1),
        (4, "words", 1, 0),
        (5, "pieces", 2, 1),
        (6, "words", 2, 0),
        (35, "tag", 3, 1),  # These two have a word on a phone's last arc, and the tag on the next.
        (10, "tag", 2, 1),
    ],
)
def test_any_alignment_has_the_words_and_costs_of_kaldis_graph(tmp_path, seed, kind, width, centre):
    random_parts(tmp_path, seed, kind, width, centre)
    assert_like_kaldis(tmp_path, our_graph(tmp_path), width, centre)


@pytest.mark.parametrize(("line", "instead"), [(r"(?m)^\S+(?=\tw3\b)", "-inf"), (r"(?m)^.*\t<s> .*\n", "")])
def test_a_model_may_forbid_a_word_or_know_no_first_one(tmp_path, line, instead):
    random_parts(tmp_path, 4, "words", 3, 1)
    text, changes = re.subn(line, instead, (tmp_path / "lm.arpa").read_text())
    assert changes
    for n in (2, 3):
        size = len(re.findall(rf"(?m)^\S+\t(?:\S+ ){{{n - 1}}}\S+(?:\t|$)", text))
        text = re.sub(rf"ngram {n}=\d+", f"ngram {n}={size}", text)
    (tmp_path / "lm.arpa").write_text(text)
    assert_like_kaldis(tmp_path, our_graph(tmp_path), 3, 1)


def test_a_pronunciation_without_phones_is_refused(tmp_path):
    with pytest.raises(ValueError, match="w has a pronunciation without phones"):
        write_lang(tmp_path, PHONES, ["w"], [Path("w", (EDGE, EDGE), (), 1)], aligning=False)


def test_the_decoder_finds_the_counts_of_epsilons_that_openfst_would_store(tmp_path):
    random_parts(tmp_path, 2, "tag", 3, 1)
    our_graph(tmp_path)
    theirs = kaldi.run("fstconvert", "--fst_type=const", tmp_path / "ours.fst")
    sizes = 41  # The header's bytes up to here end with the properties, which OpenFst works out.
    assert (tmp_path / "graph/HCLG.fst").read_bytes()[sizes:] == theirs[sizes:]


def levels(roots, strings, costs, words):
    labels = np.array([label for string in strings for label in [*string, END]])
    places = np.cumsum([0, *(len(string) + 1 for string in strings[:-1])])
    return list(branch(np.array(roots), make_arcs(0, words, costs, np.zeros(len(roots))), places, labels, 0))


def test_a_node_carries_the_probability_of_all_its_ways():
    first, second = levels([0, 0, 0], [(1, 2), (1, 3), (1, 3)], -np.log([0.1, 0.2, 0.3]), [4, 5, 6])
    assert np.exp(-first.branches.costs) == pytest.approx([0.6])
    assert np.exp(-second.branches.costs) == pytest.approx([1 / 6, 5 / 6])
    assert second.branches.words.tolist() == [4, 0]
    assert np.exp(-second.ways["cost"]) == pytest.approx([1, 0.4, 0.6])


@pytest.mark.parametrize(("last", "nodes"), [(7, 1), (7.002, 2)])
def test_nodes_are_merged_only_if_their_ways_have_the_same_shares(last, nodes):
    first, _ = levels([0, 0, 1, 1], [(1, 2), (1, 3)] * 2, [1, 2, 6, last], [4, 5] * 2)
    assert len(first.hashes) == nodes


def test_words_of_different_lengths_share_their_ending(tmp_path):
    sounds = {"a": ("k", "a0", "t"), "b": ("t", "k", "a1", "a0", "t")}
    paths = [Path(word, (EDGE, EDGE), phones, 1) for word, phones in sounds.items()]
    write_lang(tmp_path, PHONES, list(sounds), paths, aligning=True)
    unigram = Fst(0, np.zeros(1), np.zeros(2, int), make_arcs([1, 2], [1, 2], 1, np.zeros(2)))
    phones = compose(read_fst(tmp_path / "L.fst"), unigram, []).arcs["ilabel"]
    assert phones.tolist().count(PHONES.ids["t_E"]) == 1


def test_no_state_has_two_arcs_of_one_transition_within_a_phone(tmp_path):
    """A search wastes its tokens on a graph that is not deterministic."""
    random_parts(tmp_path, 0, "words", 3, 1)
    for arcs in our_graph(tmp_path).arcs.values():
        labels = [label for label, *_ in arcs if label]
        assert len(labels) == len(set(labels))


def test_a_wider_context_than_triphones_is_refused(tmp_path):
    random_parts(tmp_path, 0, "words", 3, 1)
    (tmp_path / "model/tree").write_text(random_tree(random.Random(0), 5, 2))
    with pytest.raises(MorphgridError, match="only triphones"):
        our_graph(tmp_path)


def test_openfst_reads_what_we_write_and_we_what_it_writes(tmp_path):
    rng = np.random.default_rng(0)
    sources, arcs = rng.integers(0, 20, 60), make_arcs(*rng.integers(0, 9, (3, 60)), rng.integers(0, 20, 60))
    write_fst(tmp_path / "ours", Fst(3, rng.choice([1.5, np.inf], 20), sources, arcs))
    text = kaldi.run("fstprint", tmp_path / "ours")
    kaldi.run("fstcompile", "--keep_state_numbering", "-", tmp_path / "theirs", stdin=text)
    read = read_fst(tmp_path / "theirs")
    assert read.start == 3
    assert read.finals.tolist() == read_fst(tmp_path / "ours").finals.tolist()
    given, found = (sorted(zip(s.tolist(), a.tolist(), strict=True)) for s, a in [(sources, arcs), read[2:]])
    assert found == given
    (tmp_path / "cut").write_bytes((tmp_path / "ours").read_bytes()[:-8])
    with pytest.raises(ValueError, match="cut short"):
        read_fst(tmp_path / "cut")

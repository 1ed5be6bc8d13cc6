"""The graph and the first pass, in real Kaldi."""

import gzip
import random
from collections import Counter
from itertools import groupby, product
from typing import get_args

import numpy as np
import pytest

from morphgrid import kaldi
from morphgrid.ctc.graph import make_graph
from morphgrid.ctc.labels import Labels
from morphgrid.ctc.scores import search_scores
from morphgrid.ctc.topology import label_of, write_model
from morphgrid.languages import load_language
from morphgrid.lexicons.aligned import as_rows
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.matrices import write_matrix
from morphgrid.ngram.arpa import write_arpa
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.pipeline.units.settings import Unit
from morphgrid.rescoring.lattice import read_lattices
from morphgrid.rescoring.search import nbest
from morphgrid.units.cutting import cut_vocabulary
from morphgrid.units.inventory import Inventory, build_inventory
from morphgrid.units.phone_set import PhoneSet
from morphgrid.units.segmenter import Segmenter
from morphgrid.units.settings import Marking, Marks
from morphgrid.units.tokens import Tokens

RUSSIAN = load_language("ru")
WORDS = "корова коровы ванна вана ее в и с ссора переехать приехала подъезд а конь коня оно но он".split()  # noqa: SIM905
LETTERS = Labels.of_letters(WORDS)
# Many of these straddle the boundary of two units, and one that of two words.
STRADDLING = ("оро", "ров", "ва", "нн", "ее", "иех", "еех", "ъез", "ня")
LABELS = {
    "letters": LETTERS,
    "opening": Labels((*LETTERS.spellings, *STRADDLING, " ко", " пер", " в", " и", " он", "а и")),
    "closing": Labels((*LETTERS.spellings, *STRADDLING, "ва ", "а ", "ть ", "но ", "е")),
}


@pytest.mark.parametrize("seed", range(6))
def test_the_topology_spells_each_string_of_frames_once_as_ctc_does(tmp_path, seed):
    rng = random.Random(seed)
    spellings = ("", *rng.sample([" ", "а", "а", "б", "аа", " а", "аб", "б ", " б ", "а б", " аа"], 4))
    write_model(Labels(spellings), tmp_path)
    leaving, finals = {}, set()
    printed = kaldi.run("fstprint", stdin=kaldi.run("fstconnect", tmp_path / "T.fst")).decode()
    for state, *arc in map(str.split, printed.splitlines()):
        leaving.setdefault(state, []).append(arc) if arc else finals.add(state)

    def paths(state, frames, text):
        if state in finals:
            yield frames, text
        for target, heard, letter in leaving.get(state, ()):
            more = (*frames, label_of(int(heard))) if int(heard) else frames
            if len(more) <= 4:
                yield from paths(target, more, text + chr(int(letter)).strip("\0"))

    expected = [
        (frames, "".join(f"{word} " for word in "".join(spellings[n] for n, _ in groupby(frames)).split()))
        for length in range(5)
        for frames in product(range(5), repeat=length)
    ]
    assert sorted(paths("0", (), "")) == sorted(expected)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    root = tmp_path_factory.mktemp("graphs")
    Pronouncer.create(root / "phones", "phonemic", "ru", RUSSIAN.phones())
    pronouncer, counts = Pronouncer(root / "phones"), Counter(WORDS)

    def build(kind, marks, labels, pronounced=False):
        folder, cut = tmp_path_factory.mktemp("unit"), root / kind
        unit = Unit.parse({"kind": kind, "prefixes": True} if kind == "morpheme" else {"kind": kind})
        if not cut.exists():
            (segmenter := Segmenter(cut / "segmenter", RUSSIAN, unit)).train(counts)
            cut_vocabulary(cut, segmenter, counts, as_rows(pronouncer.pronounce(counts)), [])
        build_inventory(folder, cut, Marking(marks, pronounced), PhoneSet(pronouncer.phones))
        inventory, rng = Inventory(folder), random.Random(0)
        cuts = inventory.segment(WORDS, pronouncer, unit)
        text = [
            [*inventory.separator, *(t for w in rng.choices(WORDS, k=3) for t in cuts[w])] for _ in range(9)
        ]
        model = estimate(count(Corpus.from_sentences(text), 2, Tokens(folder).vocabulary), "witten-bell")
        write_arpa(model, folder / "lm.arpa")
        write_model(labels, folder / "model")
        make_graph(folder, folder / "lm.arpa", folder / "model", folder / "graph")
        return folder

    return build


def recognise(folder, scores, size=50):
    (shard := folder / "scores/split/1").mkdir(parents=True, exist_ok=True)
    with (shard / "scores.ark").open("wb") as file:
        for name, matrix in scores.items():
            write_matrix(file, matrix, name)
    beams = {"acoustic_scale": 1, "beam": 35, "lattice_beam": 25}
    kaldi.step("decode", folder / "graph", folder / "model", folder / "scores", folder / "decode", **beams)
    with gzip.open(folder / "decode/bare.1.gz") as stream:
        return nbest(read_lattices(stream), Tokens(folder).spellings, size, 1, 0)


CASES = [
    *(("syllable", marks, "opening", False) for marks in get_args(Marks) if marks != "affix"),
    *(("morpheme", "affix", labels, False) for labels in LABELS),
    ("syllable", "tag", "closing", False),
    ("syllable", "both", "letters", True),
    ("word", "both", "closing", False),
]


@pytest.mark.parametrize(("kind", "marks", "labels", "pronounced"), CASES)
def test_every_way_to_spell_a_sentence_is_decoded_at_no_cost(graph, say, kind, marks, labels, pronounced):
    folder = graph(kind, marks, LABELS[labels], pronounced)
    rng = random.Random(1)
    said = {f"u{n}": rng.choices(WORDS, k=rng.randint(1, 4)) for n in range(25)}
    heard = recognise(folder, {name: search_scores(say(said[name], LABELS[labels], rng)) for name in said})
    for name, words in said.items():
        (only,) = heard[name]
        assert list(only.words) == (["".join(words)] if marks == "none" else words)
        assert (only.acoustic, only.graph) == pytest.approx((0, 0), abs=0.01)


def test_a_double_letter_needs_a_blank_and_a_hypothesis_costs_its_best_path(graph):
    folder = graph("word", "both", LETTERS)
    frames = [LETTERS.spellings.index(letter) for letter in "ваннна"]
    scores = np.where(np.eye(len(LETTERS.spellings))[frames], -0.5, -40).astype(np.float32)
    scores[3, 0] = -3.5
    costs = {" ".join(entry.words): entry.acoustic for entry in recognise(folder, {"u": scores})["u"]}
    assert costs == pytest.approx({"вана": 3, "ванна": 6}, abs=0.01)


def test_a_run_of_sure_blanks_becomes_one_frame_and_doubtful_ones_stay():
    blank, doubtful, letter = [0, -30], [0, -5], [-30, 0]
    scores = search_scores(np.float32([blank, blank, letter, letter, blank, blank, doubtful, blank]), 1)
    assert scores.tolist() == [[-1, -30], [-31, 0], [-31, 0], [-1, -30], [-1, -5], [-1, -30]]

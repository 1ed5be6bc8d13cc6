import random
import subprocess
from collections import Counter
from functools import partial
from itertools import chain, pairwise
from typing import get_args

import pytest

from morphgrid import kaldi
from morphgrid.files import read_table
from morphgrid.languages import load_language
from morphgrid.languages.base import Morph, Pronunciation
from morphgrid.lexicons.aligned import as_rows
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.pipeline.kinds import UNITS
from morphgrid.pipeline.units.settings import Unit
from morphgrid.rescoring.search import words_of
from morphgrid.units.cutting import cut_vocabulary
from morphgrid.units.inventory import Inventory, build_inventory
from morphgrid.units.phone_set import PhoneSet
from morphgrid.units.piece_models import LEAST_SAMPLE, sampled
from morphgrid.units.pieces import slice_words
from morphgrid.units.segmenter import Segmenter
from morphgrid.units.settings import Marking, Marks
from morphgrid.units.tokens import Tokens

RUSSIAN = load_language("ru")
TEXT = """корова коровы коровой молоко молока просьба просьбой солнце солнца в к и с подъезд подъезда ехать
переехать приехала луг лук луга лука все еще его моего счастье честный конь коня день дня пальто ночь"""


def random_words(seed, count):
    rng = random.Random(seed)
    return ["".join(rng.choices(RUSSIAN.alphabet + "аеиоь" * 4, k=rng.randint(1, 11))) for _ in range(count)]


COUNTS = dict(Counter(TEXT.split() * 3 + random_words(0, 150)).most_common())
UNSEEN = random_words(1, 100)


@pytest.fixture(scope="module")
def pronouncer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phones")
    Pronouncer.create(folder, "phonemic", "ru", RUSSIAN.phones())
    return Pronouncer(folder)


def trained(folder, unit, counts):
    segmenter = Segmenter(folder, RUSSIAN, unit)
    segmenter.train(counts)
    return segmenter


def inventory(folder, pronouncer, kind, marks="both", pronounced=False, rare=0, further=(), **cutting):
    kind = "morpheme" if marks == "affix" else kind
    shared, unit = folder / "pieces", Unit.parse({"kind": kind, **cutting})
    lexicon, further = (as_rows(pronouncer.pronounce(words)) for words in (COUNTS, further))
    segmenter = trained(shared / "segmenter", unit, COUNTS)
    cut_vocabulary(shared, segmenter, COUNTS, lexicon, further, unit.most_words)
    build_inventory(folder, shared, Marking(marks, pronounced, rare), PhoneSet(pronouncer.phones))
    built = Inventory(folder)
    built.segment = partial(built.segment, method=unit)
    return built


def pieces(cut, variants):
    """A word's pieces as (letters, kind), and their phones in each variant."""
    ((_, rows),) = as_rows([("".join(morph.text for morph in cut), variants)])
    sliced = slice_words([cut], [rows])
    found, phones = sliced.cuts[0], [tuple(own.split()) for own in sliced.phones]
    slices = [phones[at : at + len(found)] for at in range(0, len(phones), len(found))]
    return [Morph(*piece.split()[:2]) for piece in found], slices


@pytest.mark.parametrize("kind", UNITS)
def test_pieces_and_their_phones_concatenate_to_the_words(tmp_path, kind):
    (cuts := tmp_path / "cuts.txt").write_text("".join(f"{w}\t{w[:2]} {w[2:]}\n" for w in COUNTS), "utf-8")
    keys = {"morpheme": {"prefixes": True}, "given": {"morphs": cuts}}.get(kind, {})
    segmenter = trained(tmp_path / "segmenter", Unit.parse({"kind": kind} | keys), COUNTS)
    words = [*COUNTS, *UNSEEN]
    pronunciations = RUSSIAN.pronounce(words)
    cuts = segmenter.cut(words)
    share_cut = sum(len(cut) > 1 for cut in cuts) / len(words)
    assert share_cut == 0 if kind == "word" else share_cut > 0.2
    for word, cut in zip(words, cuts, strict=True):
        found, slices = pieces(cut, pronunciations[word])
        assert "".join(piece.text for piece in found) == word
        for variant, phones in zip(pronunciations[word], slices, strict=True):
            assert all(phones)
            assert tuple(chain(*phones)) == variant.phones


@pytest.mark.parametrize("kind", ["morfessor", "sentencepiece"])
def test_statistical_units_part_a_stem_from_an_ending_that_it_never_had_in_the_text(tmp_path, kind):
    rng = random.Random(0)
    stems = ["шкаф", *("".join(rng.choices("бвгдеклнопрсту", k=5)) for _ in range(40))]
    words = [stem + ending for stem in stems for ending in ("", "ами", "ах", "ов", "ом")]
    counts = {word: 5 for word in words if word != "шкафами"}
    segmenter = trained(tmp_path, Unit.parse({"kind": kind}), counts)
    assert segmenter.cut(["шкафами"])[0][0].text == "шкаф"


def test_a_lone_soft_sign_joins_its_neighbour():
    horse = Pronunciation((("k",), ("o1",), ("nj",), ()))
    found, _ = pieces([Morph("кон", "stem"), Morph("ь", "ending")], [horse])
    assert found == [("конь", "stem")]


def test_words_are_sliced_together_as_one_by_one_and_merge_only_where_a_piece_is_silent():
    rng = random.Random(0)
    cuts, lexicon, expected = [], [], []
    for word in random_words(2, 500):
        bounds = [0, *(at for at in range(1, len(word)) if rng.random() < 0.6), len(word)]
        cuts.append([Morph(word[start:end], "stem") for start, end in pairwise(bounds)])
        variants = [rng.choices([(), ("a",), ("j", "a")], k=len(word)) for _ in range(rng.randint(0, 3))]
        variants = list(filter(any, variants))
        for letters in variants:
            while silent := [i for i, (a, b) in enumerate(pairwise(bounds)) if not any(letters[a:b])]:
                del bounds[max(silent[0], 1)]
        expected.append([word[start:end] for start, end in pairwise(bounds)])
        lexicon += [rows for _, rows in as_rows([(word, list(map(Pronunciation, variants)))])]
    assert [[piece.split()[0] for piece in cut] for cut in slice_words(cuts, lexicon).cuts] == expected


def test_a_sample_keeps_the_share_of_every_beginning_of_a_word():
    rng = random.Random(0)
    counts = {word: int(rng.paretovariate(0.8)) for word in random_words(3, 3000)}
    sample, scale = sampled(counts, 1000), 1000 / sum(counts.values())
    assert sum(sample.values()) == 1000
    for start in {word[:2] for word in list(counts)[:50]}:
        own, taken = (sum(n for word, n in one.items() if word.startswith(start)) for one in (counts, sample))
        assert abs(own * scale - taken) < 1


def test_sentencepiece_learns_from_a_vast_text_and_keeps_a_letter_that_its_sample_lacks(tmp_path):
    counts = dict.fromkeys(TEXT.split(), 1000 * LEAST_SAMPLE) | {"цэц": 1}
    segmenter = trained(tmp_path, Unit.parse({"kind": "sentencepiece"}), counts)
    assert [len(cut) for cut in segmenter.cut(["цэц", "луг"])] == [3, 1]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"kind": "morpheme", "marks": "affix"}, "переезд +а"),
        ({"kind": "morpheme", "marks": "affix", "prefixes": True}, "пере+ езд +а"),
        ({"kind": "syllable", "marks": "none", "pronounced": True}, "пе/pj.i0 ре/rj.i0 е/j.e1 зда/z.d.a0"),
    ],
)
def test_a_word_outside_the_text_is_cut_as_the_others(tmp_path, pronouncer, settings, expected):
    assert (
        inventory(tmp_path, pronouncer, **settings).segment(["переезда"], pronouncer)["переезда"]
        == expected.split()
    )


def test_the_commonest_words_can_stay_whole(tmp_path, pronouncer):
    units = inventory(tmp_path, pronouncer, "grapheme", keep_whole=list(COUNTS).index("луга"))
    assert units.segment(["лук", "луга"], pronouncer) == {"лук": ["лук"], "луга": ["л+", "+у+", "+г+", "+а"]}


def test_further_words_add_their_units(tmp_path, pronouncer):
    inventory(tmp_path, pronouncer, "morpheme", further=["бегемота"])
    assert "бегемот+" in Tokens(tmp_path).vocabulary


def test_a_stem_starts_a_word_unless_a_prefix_precedes_it(tmp_path, pronouncer):
    units = inventory(tmp_path, pronouncer, "morpheme", "affix", prefixes=True)
    tokens, words = Tokens(tmp_path), ["приехала", "ехать", "конь", "переехать"]
    numbers = [tokens.symbols.index(s) for cut in units.segment(words, pronouncer).values() for s in cut]
    arcs = "".join(f"{i} {i + 1} {number} 0,0,\n" for i, number in enumerate(numbers))
    lattice = f"u\n{arcs}{len(numbers)}\n\n".encode()
    relabelled = kaldi.run("lattice-compose", "ark:-", tmp_path / "relabel.fst", "ark:-", stdin=lattice)
    path = list(map(int, kaldi.run("lattice-best-path", "ark:-", "ark,t:-", stdin=relabelled).split()[1:]))
    assert "при+" in tokens.units(path)
    assert list(words_of(path, tokens.spellings)) == words


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ("both", "ко+ +ро+ +ва"),
        ("left", "ко +ро +ва"),
        ("right", "ко+ ро+ ва"),
        ("tag", "ко ро ва <w>"),
        ("end", "ко ро ва_e"),
        ("begin-end", "ко_b ро ва_e"),
        ("none", "ко ро ва"),
    ],
)
def test_marks(tmp_path, pronouncer, marks, expected):
    units = inventory(tmp_path, pronouncer, "syllable", marks=marks)
    assert units.segment(["корова"], pronouncer) == {"корова": expected.split()}


def phone_strings(folder, symbols):
    """Every phone string that the lexicon FST gives these tokens, without disambiguation symbols."""
    numbers = {symbol: int(number) for symbol, (number,) in read_table(folder / "words.txt").items()}
    phones = {number: name for name, (number,) in read_table(folder / "phones.txt").items()}
    line = [f"{i} {i + 1} {numbers[symbol]}\n" for i, symbol in enumerate(symbols)]
    sentence = kaldi.run("fstcompile", "--acceptor", stdin=f"{''.join(line)}{len(line)}\n".encode())
    composed = kaldi.run("fstcompose", folder / "L_disambig.fst", "-", stdin=sentence)
    rows = [row.split() for row in kaldi.run("fstprint", stdin=composed).decode().splitlines()]

    def walk(state):
        for source, *arc in rows:
            if source == state and len(arc) < 2:
                yield ()
            elif source == state:
                phone = () if phones[arc[1]][0] in "#<" else (phones[arc[1]],)
                yield from ((*phone, *rest) for rest in walk(arc[0]))

    return set(walk(rows[0][0]))


MARKED = [marks for marks in get_args(Marks) if marks != "none"]


@pytest.mark.parametrize("marks", MARKED)
def test_every_marking_gives_words_the_same_phones_and_silence_only_between_them(tmp_path, pronouncer, marks):
    units = inventory(tmp_path, pronouncer, "syllable", marks=marks)
    cuts = units.segment(["к", "коровой"], pronouncer)
    strings = phone_strings(tmp_path, [*units.separator, *chain(*cuts.values())])
    cow = ("k_B", "a0_I", "r_I", "o1_I", "v_I", "a0_I", "j_E")
    assert {("k_S", *cow), ("sil", "k_S", "sil", *cow, "sil")} <= strings
    for string in strings:
        shape = "".join(phone[-1] for phone in string).replace("l", " ")
        assert shape.replace(" ", "") == "SBIIIIIE"
        assert "BIIIIIE" in shape


@pytest.mark.parametrize("marks", MARKED)
def test_units_join_back_to_their_words(tmp_path, pronouncer, marks):
    units = inventory(
        tmp_path, pronouncer, "sentencepiece", marks=marks, size=None if marks == "affix" else 80
    )
    tokens, cuts, rng = Tokens(tmp_path), units.segment(COUNTS, pronouncer), random.Random(2)
    assert {len(cut) - len(units.separator) for cut in cuts.values()} >= {1, 2}
    for _ in range(200):
        words = rng.choices(list(COUNTS), k=rng.randint(0, 6))
        symbols = [*units.separator, *chain.from_iterable(cuts[word] for word in words)]
        assert list(words_of(list(map(tokens.symbols.index, symbols)), tokens.spellings)) == words


@pytest.mark.parametrize("marks", get_args(Marks))
def test_units_with_one_pronunciation_still_determinise(tmp_path, pronouncer, marks):
    """луг and лук sound alike, and the sounds of many units begin others'."""
    inventory(tmp_path, pronouncer, "syllable", marks=marks, prefixes=True if marks == "affix" else None)
    loops = "".join(f"0 0 {number}\n" for number in range(1, len(Tokens(tmp_path).vocabulary) + 2))
    grammar = kaldi.run("fstcompile", "--acceptor", stdin=f"{loops}0\n".encode())
    composed = kaldi.run("fstcompose", tmp_path / "L_disambig.fst", "-", stdin=grammar)
    result = subprocess.run(
        ["fstdeterminizestar"], input=composed, capture_output=True, timeout=60, check=True
    )
    assert b"input deterministic                               y" in kaldi.run("fstinfo", stdin=result.stdout)


def test_the_likeliest_pronunciation_is_free_and_rare_ones_go(tmp_path, pronouncer):
    inventory(tmp_path, pronouncer, "syllable", rare=0.4)
    best = {}
    for line in (tmp_path / "lexiconp.txt").read_text(encoding="utf-8").splitlines():
        symbol, probability, *_ = line.split()
        assert float(probability) >= 0.4
        best[symbol] = max(best.get(symbol, 0), float(probability))
    assert set(best.values()) == {1}


def test_a_word_inventory_keeps_the_commonest_words(tmp_path, pronouncer):
    inventory(tmp_path, pronouncer, "word", size=10)
    assert sorted(Tokens(tmp_path).vocabulary) == sorted(list(COUNTS)[:10])

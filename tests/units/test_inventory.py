import random
import subprocess
from collections import Counter
from itertools import chain
from typing import get_args

import pytest

from morphgrid import kaldi
from morphgrid.files import read_table
from morphgrid.languages import load_language
from morphgrid.languages.base import Morph, Pronunciation
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.units.inventory import Inventory, build_inventory
from morphgrid.units.lexicon import audible, sliced
from morphgrid.units.segmenters import Segmenter
from morphgrid.units.settings import Marks, UnitKind, UnitSettings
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


def inventory(folder, pronouncer, kind, **settings):
    pronunciations = dict(pronouncer.pronounce(COUNTS))
    settings = UnitSettings(kind, **{"rare_pronunciations": 0} | settings)
    build_inventory(folder, settings, pronouncer, COUNTS, pronunciations)
    return Inventory(folder)


@pytest.mark.parametrize("kind", get_args(UnitKind))
def test_pieces_and_their_phones_concatenate_to_the_words(tmp_path, kind):
    segmenter = Segmenter(tmp_path, RUSSIAN, UnitSettings(kind))
    segmenter.train(COUNTS)
    words = [*COUNTS, *UNSEEN]
    pronunciations = RUSSIAN.pronounce(words)
    for word, cut in zip(words, segmenter.cut(words), strict=True):
        pieces = audible(cut, pronunciations[word])
        assert "".join(piece.text for piece in pieces) == word
        for variant in pronunciations[word]:
            assert all(sliced(pieces, variant))
            assert tuple(chain(*sliced(pieces, variant))) == variant.phones


def test_a_lone_soft_sign_joins_its_neighbour():
    horse = Pronunciation((("k",), ("o1",), ("nj",), ()))
    assert audible([Morph("кон", "stem"), Morph("ь", "ending")], [horse]) == [Morph("конь", "stem")]


@pytest.mark.parametrize(
    ("marks", "expected"),
    [("both", "ко+ +ро+ +ва"), ("left", "ко +ро +ва"), ("right", "ко+ ро+ ва"), ("tag", "ко ро ва <w>")],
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


@pytest.mark.parametrize("marks", get_args(Marks))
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


@pytest.mark.parametrize("marks", get_args(Marks))
def test_units_join_back_to_their_words(tmp_path, pronouncer, marks):
    units = inventory(tmp_path, pronouncer, "sentencepiece", marks=marks, size=80)
    tokens, cuts, rng = Tokens(tmp_path), units.segment(COUNTS, pronouncer), random.Random(2)
    for _ in range(200):
        words = rng.choices(list(COUNTS), k=rng.randint(0, 6))
        symbols = [*units.separator, *chain.from_iterable(cuts[word] for word in words)]
        assert list(tokens.words(map(tokens.symbols.index, symbols))) == words


@pytest.mark.parametrize("marks", get_args(Marks))
def test_units_with_one_pronunciation_still_determinise(tmp_path, pronouncer, marks):
    """луг and лук sound alike, and the sounds of many units begin others'."""
    inventory(tmp_path, pronouncer, "syllable", marks=marks)
    loops = "".join(f"0 0 {number}\n" for number in range(1, len(Tokens(tmp_path).vocabulary) + 2))
    grammar = kaldi.run("fstcompile", "--acceptor", stdin=f"{loops}0\n".encode())
    composed = kaldi.run("fstcompose", tmp_path / "L_disambig.fst", "-", stdin=grammar)
    result = subprocess.run(
        ["fstdeterminizestar"], input=composed, capture_output=True, timeout=60, check=True
    )
    assert b"input deterministic                               y" in kaldi.run("fstinfo", stdin=result.stdout)


def test_the_likeliest_pronunciation_is_free_and_rare_ones_go(tmp_path, pronouncer):
    inventory(tmp_path, pronouncer, "syllable", rare_pronunciations=0.4)
    best = {}
    for line in (tmp_path / "lexiconp.txt").read_text(encoding="utf-8").splitlines():
        symbol, probability, *_ = line.split()
        assert float(probability) >= 0.4
        best[symbol] = max(best.get(symbol, 0), float(probability))
    assert set(best.values()) == {1}


def test_a_word_inventory_keeps_the_commonest_words(tmp_path, pronouncer):
    inventory(tmp_path, pronouncer, "word", size=10)
    assert sorted(Tokens(tmp_path).vocabulary) == sorted(list(COUNTS)[:10])

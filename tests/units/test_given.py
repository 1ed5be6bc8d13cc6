import random
from itertools import pairwise

import pytest

from morphgrid.errors import UserError
from morphgrid.files import write_lines
from morphgrid.languages import load_language
from morphgrid.pipeline.units.settings import Unit
from morphgrid.units.given_cuts import read_cuts
from morphgrid.units.segmenter import Segmenter

RUSSIAN, FINNISH = load_language("ru"), load_language("fi")
LISTS = {
    "tabs": lambda cut: f"{''.join(cut)}\t{' '.join(cut)}",
    "the word last": lambda cut: f"{'+'.join(cut)},{''.join(cut)}",
    "a spreadsheet": lambda cut: f'7;"{"".join(cut).title()}";"{"-".join(cut)}";NOUN',
    "Morpho Challenge": lambda cut: f"{''.join(cut)} {' '.join(cut)}, {''.join(cut)}",
    "SIGMORPHON": lambda cut: f"{''.join(cut)}\t{' @@'.join(cut)}\t010",
    "typed morphs": lambda cut: f"{''.join(cut)}\t{'/'.join(f'{piece}:ROOT' for piece in cut)}",
    "morfessor -S": lambda cut: f"12 {' + '.join(cut)}",
    "morfessor-segment": " ".join,
    "FlatCat": lambda cut: f"3 {' + '.join(f'{piece}/STM' for piece in cut)}",
}
TEXTS = {
    "SentencePiece": lambda cut: "▁" + " ".join(cut),
    "tags": lambda cut: "<w> " + " ".join(cut),
} | {mark: mark.join for mark in ("@@ ", " ##", "+ +", "+ ", " +", "+", "|", "-", "/", "·", "_")}


@pytest.fixture
def read(tmp_path):
    def run(text, language=RUSSIAN):
        (tmp_path / "cuts").write_text(text, encoding="utf-8")
        return list(read_cuts(tmp_path / "cuts", language)[0].values())

    return run


def random_cuts(seed):
    rng = random.Random(seed)
    for word in dict.fromkeys("".join(rng.choices("aäeikmnpst", k=rng.randint(1, 12))) for _ in range(90)):
        places = [at for at in range(1, len(word)) if rng.random() < 0.3]
        yield [word[start:end] for start, end in pairwise([0, *places, len(word)])]


@pytest.mark.parametrize("form", LISTS | TEXTS)
def test_every_form_gives_the_cuts_that_were_written(read, form):
    cuts = list(random_cuts(form))
    words, step = list(map((LISTS | TEXTS)[form], cuts)), 1 if form in LISTS else 7
    lines = [" ".join(words[at : at + step]) for at in range(0, len(words), step)]
    text = "\r\n".join(["# Output from a segmenter, 2024", "", *lines])
    assert sorted(read(text, FINNISH)) == sorted(map(" ".join, cuts))


@pytest.mark.parametrize(
    "text",
    [
        "«@@ Ёж@@ ик», за́@@ мо@@ к кто-@@ ни@@ будь 12@@ 3 Ко@@ рова коров@@ а",
        "▁« Ёж ик », ▁ за́ мо к ▁кто - ни будь ▁12 3 ▁Ко рова ▁коров а",
    ],
)
def test_running_text_is_normalised_and_keeps_its_cuts(read, text):
    assert sorted(read(text)) == ["еж ик", "за мо к", "коров а", "кто", "ни будь"]


def test_morfessors_hyphen_divides_words_and_not_pieces(read):
    assert read("2 дом + а\n1 кто + - + ни + будь") == ["дом а", "кто", "ни будь"]


def test_pieces_that_look_garbled_by_chance_are_read_but_a_garbled_file_is_not(read):
    assert read("намекнул\tнаме кнул\n" + "дома\tдом а\n" * 100) == ["наме кнул", "дом а"]
    with pytest.raises(UserError, match="wrong encoding"):
        read("книгами\tкниг ами\nкорова\tкоров а".encode().decode("cp1251"))


def test_a_language_lowers_its_own_capitals_and_keeps_its_signs(read):
    assert read("I@@ şık İ@@ ki@@ si", load_language("tr")) == ["ı şık", "i ki si"]
    assert read("लड़कों\tलड़क ों", load_language("hi")) == ["लड़क ों"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("слово\tразбор\nдома\tдом а\nкоты\tкит ы", "cuts:3: the pieces do not spell 'коты'"),
        ("#version: 0.2\nс т\nо в</w>", "holds the merges"),
        ("<unk>\t0\n▁при\t-5.2\nход\t-6.1\n▁дом\t-7", "must first be applied"),
        ("при@@ 120\nход 80\nко@@ 7", "must first be applied"),
        ("Это самый обычный текст, в котором кто-то ничего не разрезал на части.", "has sentences"),
        ("дом\nкот", "cuts no word"),
        ("", "cuts no word"),
    ],
)
def test_what_is_no_segmentation_is_refused(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


@pytest.fixture
def trained(tmp_path):
    def train(lines, **settings):
        write_lines(tmp_path / "cuts", lines)
        unit = Unit.parse({"kind": "given", "morphs": tmp_path / "cuts", **settings})
        segmenter = Segmenter(tmp_path / "model", FINNISH, unit)
        segmenter.train({"talossa": 5, "autot": 3, "autossa": 2})
        return segmenter

    return train


def texts(segmenter, *words):
    return [" ".join(morph.text for morph in cut) for cut in segmenter.cut(words)]


def test_a_word_that_the_file_lacks_is_cut_into_the_others_pieces_or_left_whole(trained):
    lines = ["talo+ssa", "auto+t"]
    assert texts(trained(lines), "autossa", "talot", "taloy") == ["auto ssa", "talo t", "talo y"]
    assert texts(whole := trained(lines, unlisted="whole"), "autossa", "autot") == ["autossa", "auto t"]
    assert "1 of the text's 3 (20.0% of it) are not, and stay whole" in whole.notes[0]


def test_words_that_the_text_lacks_never_change_how_its_own_are_cut(trained):
    held_out = [f"autossa+{ending}" for ending in ("kin", "han", "ko", "pa")]
    segmenter = trained(["talo+ssa", "auto+t", *held_out])
    assert texts(segmenter, "autossa", "autossakin") == ["auto ssa", "autossa kin"]


def test_a_file_of_other_words_is_refused(trained):
    with pytest.raises(UserError, match=r"cuts no word of the text.*joined by \+, and has houses"):
        trained(["house+s"])

import random

import pytest
import soundfile

from morphgrid.errors import UserError
from morphgrid.experiment.validate import Validation
from morphgrid.languages import load_language
from morphgrid.lexicons.aligned import read_aligned, write_aligned
from morphgrid.lexicons.letter_alignment import align_lexicon
from morphgrid.lexicons.supplied import read_lexicon
from morphgrid.recipe.loading import load_recipe

RUSSIAN = load_language("ru")


def test_an_overlong_headword_is_left_out(tmp_path):
    (tmp_path / "lexicon").write_text(f"да d a\n{'да' * 51} {'d a ' * 51}\n", encoding="utf-8")
    assert read_lexicon(tmp_path / "lexicon", RUSSIAN) == ({"да": {("d", "a"): 1}}, ["да" * 51])


def test_kaldi_and_sphinx_habits_are_understood(tmp_path):
    path = tmp_path / "lexicon"
    path.write_text(
        "<UNK> spn\n!SIL sil\nЕЩЁ j e sch o\nеще(2) 0.5\tsch o\n\nиз-за i z a\n", encoding="utf-8"
    )
    lexicon, left_out = read_lexicon(path, RUSSIAN)
    assert lexicon == {"еще": {("j", "e", "sch", "o"): 1, ("sch", "o"): 0.5}}
    assert left_out == ["<UNK>", "!SIL", "из-за"]


def test_every_wrong_line_is_named(tmp_path):
    (tmp_path / "lexicon").write_text("да d a\nнет\nну sil\n", encoding="utf-8")
    with pytest.raises(UserError, match=r"lexicon:2: .*\n.*lexicon:3: "):
        read_lexicon(tmp_path / "lexicon", RUSSIAN)


def test_the_letters_phones_are_learnt_from_the_lexicon(tmp_path):
    sounds = {"я": ("j", "a"), "ь": (), **{letter: (letter.upper(),) for letter in "кротилнус"}}
    rng = random.Random(0)
    words = {"к" + "".join(rng.choices(list(sounds), k=rng.randint(1, 7))) for _ in range(300)}
    lexicon = {word: {sum((sounds[letter] for letter in word), ()): 1.0} for word in sorted(words)}
    write_aligned(tmp_path / "aligned", align_lexicon(lexicon | {"к": {("K", "a", "K", "a"): 1.0}}))
    aligned = dict(read_aligned(tmp_path / "aligned"))
    assert aligned.pop("к")[0].letters == (("K", "a", "K", "a"),)
    assert {word: variants[0].letters for word, variants in aligned.items()} == {
        word: tuple(map(sounds.get, word)) for word in words
    }


@pytest.mark.parametrize(
    "content",
    [
        "да 1 d a\nда 0.5 d @\nно 1 n o",
        "да\t1.0E+00\td a\nда\t5E-01\td @\nно\t1\tn o",
        "да;1,0;d a\nда;0,5;d @\nно;1;n o",
        '"да","1.0","d a"\n"да","0.5","d @"\n"но","1","n o"',
        "да\t1.0\t0.1\t1.2\t0.9\td a\nда\t0.5\t0.0\t1.0\t1.0\td @\nно\tn o",
        "Словарь урока\n\nСлово;Вес;Транскрипция\nда;1;d;a\nда;0,5;d;@\nно;1;n;o",
        ";;; a comment\n#\nда d a # another\nда(2) 0.5 d @\nно n o",
    ],
)
def test_a_lexicon_as_other_tools_save_it_reads_like_a_clean_one(tmp_path, content):
    (tmp_path / "lexicon").write_text(content, encoding="utf-8")
    assert read_lexicon(tmp_path / "lexicon", RUSSIAN)[0] == {
        "да": {("d", "a"): 1, ("d", "@"): 0.5},
        "но": {("n", "o"): 1},
    }


def test_sampa_keeps_its_digits_and_quotation_marks(tmp_path):
    (tmp_path / "lexicon").write_text('ых 1 x\nда\td "a\nон\t"o n', encoding="utf-8")
    lexicon, _ = read_lexicon(tmp_path / "lexicon", RUSSIAN)
    assert [*map(list, lexicon.values())] == [[("d", '"a')], [('"o', "n")], [("1", "x")]]


def test_an_abbreviation_lends_its_phones_to_no_other_word(tmp_path):
    (tmp_path / "lexicon").write_text("wg v u g j e\ntak t a k", encoding="utf-8")
    assert read_lexicon(tmp_path / "lexicon", load_language("pl")) == ({"tak": {("t", "a", "k"): 1}}, ["wg"])


def test_a_tables_headings_and_notes_are_no_phones(tmp_path):
    (tmp_path / "lexicon").write_text("Word,Phones\ntak,t a k", encoding="utf-8")
    assert read_lexicon(tmp_path / "lexicon", load_language("pl"))[0] == {"tak": {("t", "a", "k"): 1}}
    (tmp_path / "lexicon").write_text("да\td a\nно\tn o\tchecked", encoding="utf-8")
    with pytest.raises(UserError, match="lexicon:2: a column follows the phones"):
        read_lexicon(tmp_path / "lexicon", RUSSIAN)


def test_a_runs_own_lexicon_can_be_supplied(tmp_path):
    (tmp_path / "lexicon").write_text("ель\t1\tj e1\tlj\t\nда\t0.5\td\ta1\nно n o1", encoding="utf-8")
    assert read_lexicon(tmp_path / "lexicon", RUSSIAN)[0] == {
        "да": {("d", "a1"): 0.5},
        "ель": {("j", "e1", "lj"): 1},
        "но": {("n", "o1"): 1},
    }


def test_validate_counts_a_word_that_the_lexicon_lacks_as_out_of_vocabulary(tmp_path, builders):
    soundfile.write(wav := tmp_path / "a.wav", [0.1, -0.1] * 2000, 16000)
    texts = {"train": "да но ну", "dev": "но да", "test": "ну да"}
    builders.folder(tmp_path / "c", [(name, name, wav, text) for name, text in texts.items()])
    (tmp_path / "lexicon").write_text("да d a\nно n o", encoding="utf-8")
    corpus, lexicon = "speech: {corpora: {c: {format: folder, path: c}}}", "{kind: supplied, path: lexicon}"
    recipe = f"extends: standard\nlanguage: ru\n{corpus}\nlexicon: {lexicon}"
    (tmp_path / "my.yaml").write_text(recipe, encoding="utf-8")
    facts = Validation(load_recipe(tmp_path / "my.yaml").study(), tmp_path, tmp_path / "scratch").facts
    assert {"dev: OOV rate 0.0 % of 2 words", "test: OOV rate 50.0 % of 2 words"} <= set(facts)

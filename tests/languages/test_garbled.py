import random
from itertools import permutations

import pytest
from typer.testing import CliRunner

from morphgrid.cli.main import app
from morphgrid.corpora.transcripts import read_transcripts
from morphgrid.engine.task import Source
from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.languages import load_language
from morphgrid.languages.garbled import judged, read_paragraphs
from morphgrid.lexicons.supplied import read_lexicon
from morphgrid.pipeline.data.text import Normalize
from morphgrid.units.morph_dictionary import read_morph_dictionary

TEXTS = {
    "ru": "Старая кошка спала на крыше, а наши дети читали книги за большим столом и пили чай с вареньем.",
    "pl": "Są tacy, którzy myślą, że świat będą zmieniać książką, lecz wciąż żyją cudzą myślą i złą radą.",
}
RUSSIAN = load_language("ru")


def misreadings():
    for code in TEXTS:
        encodings = load_language(code).encodings
        yield from ((code, *pair) for pair in permutations(encodings))
        yield from ((code, "utf-8", encoding) for encoding in encodings)


def sentences(path, code):
    language = load_language(code)
    return [line.sentences for line in read_paragraphs(read_lines(path, language.encodings), language, path)]


@pytest.mark.parametrize(("code", "written", "read"), list(misreadings()))
def test_a_garbled_paragraph_gives_no_words_and_is_listed(tmp_path, code, written, read):
    garbled = TEXTS[code].encode(written).decode(read, "replace")
    (tmp_path / "book").write_text("\n".join([*[TEXTS[code]] * 200, garbled]), encoding="utf-8")
    notes = Normalize(language=code, location=Source(tmp_path / "book")).make(tmp_path / "out")
    assert notes == ["left out: paragraph garbled by a wrong encoding 1"]
    found = (tmp_path / "out/sentences.txt").read_text(encoding="utf-8").splitlines()
    assert (len(found), len(set(found))) == (200, 1)
    assert (tmp_path / "out/left_out.txt").read_text(encoding="utf-8").count("\n") == 1


@pytest.mark.parametrize(("code", "first", "second"), list(misreadings()))
@pytest.mark.parametrize("copies", [1, 300])
def test_a_file_joined_from_two_encodings_is_refused(tmp_path, code, first, second, copies):
    lines = f"{TEXTS[code]}\n" * copies
    (tmp_path / "text").write_bytes(lines.encode(first) + lines.encode(second))
    with pytest.raises(UserError, match=r"text: .*Save (all of )?it as UTF-8"):
        sentences(tmp_path / "text", code)


def test_a_change_of_encoding_is_noticed_past_the_first_megabyte(tmp_path):
    line = f"{TEXTS['ru'].lower()}\n"
    (tmp_path / "text").write_bytes(line.encode("cp1251") * 12_000 + line.encode() * 1000)
    with pytest.raises(UserError, match="garbled by a wrong encoding"):
        list(judged(read_lines(tmp_path / "text", RUSSIAN.encodings), RUSSIAN, "text"))


@pytest.mark.parametrize("encoding", RUSSIAN.encodings)
def test_capitals_which_pass_for_the_other_encodings_small_letters_are_refused(tmp_path, encoding):
    (tmp_path / "text").write_bytes(TEXTS["ru"].upper().encode(encoding))
    result = CliRunner().invoke(app, ["normalize", "--language", "ru", str(tmp_path / "text")])
    assert "garbled by a wrong encoding" in str(result.exception)
    assert not result.stdout


@pytest.mark.parametrize(
    ("read", "line"),
    [
        (read_lexicon, "{0} a b c d e f"),
        (read_morph_dictionary, "{0}\t{0}:ROOT"),
        (read_transcripts, "u{1} {0}"),
    ],
)
def test_a_garbled_file_of_one_word_a_line_is_refused(tmp_path, read, line):
    words = TEXTS["ru"].encode("koi8_r").decode("cp1251").replace(",", "").replace(".", "").split()
    lines = (line.format(word, number) for number, word in enumerate(words))
    (tmp_path / "text").write_text("\n".join(lines), encoding="utf-8")
    with pytest.raises(UserError, match="garbled by a wrong encoding"):
        read(tmp_path / "text", RUSSIAN)


@pytest.mark.parametrize("code", ["ru", "uk"])
@pytest.mark.parametrize("read", ["cp1252", "latin-1"])
def test_cyrillic_read_in_a_western_code_page_is_garbled(code, read):
    line = TEXTS["ru"].encode().decode(read, "replace")
    assert next(judged([line], load_language(code), "text")) == (line, True)


def test_two_garbled_words_are_enough():
    line = "ДОБРЫЙ ДЕНЬ".encode("cp1251").decode("koi8_r")
    assert next(judged([line], RUSSIAN, "text")) == (line, True)


def test_one_garbled_reference_is_refused_with_its_line(tmp_path):
    lines = [f"u{number} {TEXTS['ru']}\n".lower() for number in range(200)]
    (tmp_path / "ref").write_bytes("".join(lines[1:]).encode("cp1251") + lines[0].encode())
    with pytest.raises(UserError, match=r"ref:200: text such as .* is garbled"):
        read_transcripts(tmp_path / "ref", RUSSIAN)


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("ru", "Шымкент, Йошкар-Ола и Кыйын: из Кыйына в Кыйын, о Кыйыне. Серйозно?"),
        ("ru", "Уйде, уйде, уйде! Ыыы, аыыы! МВД, ФСБ и ЦСКА"),
        ("ru", "Въ лѣсу съ отцомъ, подъ дубомъ, объявленіе"),
        ("ru", "Буквы ь, ъ и ы. Р. С. Иванов, ±5 °C"),
        ("pl", "Krško, Krško i Krško: Miloš, Hašek, Šiška i František. 5 ± 2, 6 ± 1, 7 ± 3"),
        ("fi", "ÄÄNI, HÄÄT ja PÄIVÄ; Åland ja Äänekoski"),
    ],
)
def test_names_and_old_spelling_are_not_garbled(code, line):
    assert list(judged([line], load_language(code), "text")) == [(line, False)]


@pytest.mark.parametrize("code", TEXTS)
def test_no_choice_of_real_words_is_garbled_in_any_case(code):
    generator, words = random.Random(0), TEXTS[code].split()
    lines = [
        generator.choice([str, str.upper, str.title])(" ".join(generator.choices(words, k=length)))
        for length in range(200)
    ]
    assert not any(garbled for _, garbled in judged(lines, load_language(code), "text"))

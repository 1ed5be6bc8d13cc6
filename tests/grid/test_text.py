import gzip
import lzma

import pytest

from morphgrid.corpora.leaks import parts
from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, write_lines
from morphgrid.grid.jobs import text
from morphgrid.languages import load_language

PROMPTS = [
    "в ворота гостиницы губернского города въехала бричка",
    "в бричке сидел господин не красавец но и не дурной",
    "въезд его не произвел в городе совершенно никакого шума",
    "еще бы",
]
OTHER = [f"{a} {b} {c}" for a in ("кот", "пес") for b in ("ест", "пьет") for c in ("тут", "там", "дома")]


@pytest.fixture
def select(tmp_path):
    def run(**files):
        write_lines(tmp_path / "data/dev/text", ["d1 " + PROMPTS[0]])
        write_lines(tmp_path / "data/test/text", [f"t{n} {line}" for n, line in enumerate(PROMPTS[1:])])
        inner = parts("Да! Мама мыла раму. Папа читал.", load_language("ru"))
        write_lines(tmp_path / "data/test/sentences", map(" ".join, inner))
        write_lines(tmp_path / "data/train/text.spelled", ["u1 ещё бы", "u2 ёж спит"])
        for name, lines in files.items():
            write_lines(tmp_path / f"books/{name}.txt", lines)
        text.normalize(tmp_path / "raw", "ru", {"path": tmp_path / "books"}, "plain", [], [], "all")
        text.select(
            tmp_path / "out",
            "ru",
            {"books": tmp_path / "raw"},
            [tmp_path / "data"],
            tmp_path / "data",
            None,
            0,
        )
        return list(own_lines(tmp_path / "out/sentences.txt")), read_json(tmp_path / "out/summary.json")

    return run


def test_repeats_and_long_stretches_of_held_out_sentences_are_removed_and_counted(select):
    quoting = "Тут в бричке сидел господин, не красавец."
    kept, summary = select(book=["Ещё бы!", quoting, "В бричке сидел кот.", "В БРИЧКЕ сидел кот!"])
    assert kept == ["в бричке сидел кот", "еж спит"]
    assert (summary["leaks"], summary["duplicates"], summary["files_left_out"]) == (3, 1, 0)


def test_a_paragraph_that_lost_words_is_listed(select, tmp_path):
    select(book=["Кот спит.", "Он сказал\tbonjour и ушёл.", "Пёс ест."])
    (line,) = own_lines(tmp_path / "raw/left_out.txt")
    (cause,) = read_json(tmp_path / "raw/left_out.json")
    assert line == f"book.txt\t{cause} 1\tОн сказал bonjour и ушёл."


def test_the_source_of_the_prompts_is_left_out_whole(select, tmp_path):
    kept, _ = select(source=[*PROMPTS, "чичиков приехал"], other=OTHER)
    assert kept == [*OTHER, "еж спит"]
    assert "books/source.txt\t4\t3\tyes" in own_lines(tmp_path / "out/leaks.tsv")


def test_a_collection_loses_only_its_quotations(select):
    kept, _ = select(everything=[*PROMPTS, *OTHER])
    assert kept == [*OTHER, "еж спит"]


def test_a_sentence_inside_a_longer_utterance_is_held_out_too(select):
    kept, _ = select(book=["Мама мыла раму!", "Да.", "Мама мыла кота."])
    assert kept == ["да", "мама мыла кота", "еж спит"]


def test_a_smaller_sample_lies_within_a_larger_and_none_exceeds_its_text():
    small, large = (text.sample(range(50), [2] * 50, words, 0) for words in (20, 60))
    assert (len(small), len(large), set(small) < set(large)) == (10, 30, True)
    with pytest.raises(UserError, match="101 words"):
        text.sample(range(50), [2] * 50, 101, 0)


def test_packed_files_are_read_and_those_passed_over_are_listed(tmp_path):
    write_lines(tmp_path / "books/notes.doc", ["Кит плывёт."])
    (tmp_path / "books/a.txt.gz").write_bytes(gzip.compress("Кот спит.".encode("koi8_r")))
    (tmp_path / "books/b.txt.xz").write_bytes(lzma.compress("Пес ест.".encode("utf-16")))
    (note,) = text.normalize(tmp_path / "out", "ru", {"path": tmp_path / "books"}, "plain", [], [], "all")
    assert list(own_lines(tmp_path / "out/sentences.txt")) == ["кот спит", "пес ест"]
    assert (list(own_lines(tmp_path / "out/unread.txt")), "unread.txt" in note) == (["notes.doc"], True)


def test_linked_folders_and_capital_extensions_are_read_once(tmp_path):
    write_lines(tmp_path / "books/own/A.TXT", ["Кот спит."])
    write_lines(tmp_path / "books/own/skipped.txt", ["Кит плывёт."])
    write_lines(tmp_path / "books/.old/c.txt", ["Кит спит."])
    write_lines(tmp_path / "elsewhere/b.txt", ["Пес ест."])
    for name, target in {"alias": "own", "shelf": "../elsewhere", "loop": "."}.items():
        (tmp_path / "books" / name).symlink_to(target)
    exclude = ["own/s*", ".old/*"]
    text.normalize(tmp_path / "out", "ru", {"path": tmp_path / "books"}, "plain", [], exclude, "all")
    assert list(own_lines(tmp_path / "out/sentences.txt")) == ["кот спит", "пес ест"]

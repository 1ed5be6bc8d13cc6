import gzip
import lzma

import pytest

from morphgrid.corpora.leaks import parts
from morphgrid.corpora.selection import sample
from morphgrid.engine.task import Source
from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, write_lines
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.text import Normalize, SelectText
from morphgrid.pipeline.tagging.corpus import PrepareTagged

PROMPTS = [
    "в ворота гостиницы губернского города въехала бричка",
    "в бричке сидел господин не красавец но и не дурной",
    "въезд его не произвел в городе совершенно никакого шума",
    "еще бы",
]
OTHER = [f"{a} {b} {c}" for a in ("кот", "пес") for b in ("ест", "пьет") for c in ("тут", "там", "дома")]


def normalize(books, out, **settings):
    return Normalize(language="ru", location=Source(books), **settings).make(out)


def select_from(folder, sources):
    data = folders.Speech(folder / "data")
    return SelectText(language="ru", sources=sources, held_out=[data], transcripts=data).make(folder / "out")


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
        normalize(tmp_path / "books", tmp_path / "raw")
        select_from(tmp_path, {"books": folders.Normalized(tmp_path / "raw")})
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
    kept, summary = select(source=[*PROMPTS, "чичиков приехал"], other=OTHER)
    assert kept == [*OTHER, "еж спит"]
    assert (summary["leaks"], summary["source_sentences"], summary["files_left_out"]) == (5, 1, 1)
    assert list(own_lines(tmp_path / "out/leaks.tsv"))[1:] == [
        "books/source.txt\t4\t4\tyes\t30\t30\t30",
        "training transcripts\t1\t1\tno\t4\t2\t0",
    ]
    assert f"books/source.txt\t{PROMPTS[0]}\t{PROMPTS[0]}" in own_lines(tmp_path / "out/quotations.tsv")


def test_the_source_is_left_out_of_one_file_that_holds_all_the_text(select):
    kept, _ = select(everything=[*OTHER[:6], *PROMPTS[:2], "чичиков приехал", *PROMPTS[2:], *OTHER[6:]])
    assert kept == [*OTHER, "еж спит"]


def test_a_file_without_punctuation_loses_only_the_words_that_leak(select):
    before, after = " ".join(OTHER * 5), " ".join(OTHER[::-1] * 5)
    kept, _ = select(stream=[f"{before} {PROMPTS[0]} {after}"])
    assert kept == [before, after, "еж спит"]


def test_training_transcripts_lose_their_quotations_but_are_never_a_source(tmp_path):
    write_lines(tmp_path / "data/test/text", [f"t{n} {line}" for n, line in enumerate(PROMPTS)])
    said = [*OTHER, *PROMPTS[:2], "чичиков приехал", *PROMPTS[2:]]
    write_lines(tmp_path / "data/train/text.spelled", [f"u{n} {line}" for n, line in enumerate(said)])
    notes = select_from(tmp_path, {})
    assert list(own_lines(tmp_path / "out/sentences.txt")) == [*OTHER, "чичиков приехал"]
    assert notes[1:] == ["4 sentences of training transcripts repeat dev or test"]


def test_a_tagged_corpus_loses_the_source_of_the_prompts(tmp_path):
    write_lines(tmp_path / "data/test/text", [f"t{n} {line}" for n, line in enumerate(PROMPTS)])
    rows = [
        row
        for line in [*OTHER, *PROMPTS[:2], "чичиков приехал", *PROMPTS[2:]]
        for row in [*(f"{n}\t{w}\t_\tNOUN\t_\t_\t0\t_\t_\t_" for n, w in enumerate(line.split(), 1)), ""]
    ]
    write_lines(tmp_path / "a.conllu", rows)
    reading = {"format": "conllu", "files": [], "exclude": [], "channel": "all", "noise": {}}
    location, data = Source(tmp_path / "a.conllu"), folders.Speech(tmp_path / "data")
    task = PrepareTagged(language="ru", location=location, held_out=[data], size=None, seed=0, **reading)
    task.make(tmp_path / "out")
    assert [line.split("\t")[0] for line in own_lines(task.segments)] == OTHER


def test_a_sentence_inside_a_longer_utterance_is_held_out_too(select):
    kept, _ = select(book=["Мама мыла раму!", "Да.", "Мама мыла кота."])
    assert kept == ["да", "мама мыла кота", "еж спит"]


def test_a_smaller_sample_lies_within_a_larger_and_none_exceeds_its_text():
    small, large = (sample(range(50), [2] * 50, words, 0) for words in (20, 60))
    assert (len(small), len(large), set(small) < set(large)) == (10, 30, True)
    with pytest.raises(UserError, match="101 words"):
        sample(range(50), [2] * 50, 101, 0)


def test_packed_files_are_read_and_those_passed_over_are_listed(tmp_path):
    write_lines(tmp_path / "books/notes.doc", ["Кит плывёт."])
    (tmp_path / "books/a.txt.gz").write_bytes(gzip.compress("Кот спит.".encode("koi8_r")))
    (tmp_path / "books/b.txt.xz").write_bytes(lzma.compress("Пес ест.".encode("utf-16")))
    (note,) = normalize(tmp_path / "books", tmp_path / "out")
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
    normalize(tmp_path / "books", tmp_path / "out", exclude=exclude)
    assert list(own_lines(tmp_path / "out/sentences.txt")) == ["кот спит", "пес ест"]

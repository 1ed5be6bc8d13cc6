"""Every container gives the same sentences, and no other format is taken for prose."""

import bz2
import csv
import io
import json
import os
import random
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import zstandard

from morphgrid.corpora.formats import read_documents
from morphgrid.corpora.text_formats.reading import Reading
from morphgrid.errors import UserError
from morphgrid.languages import load_language

A, B, C = SENTENCES = ["Мама мыла раму, а кошка спала.", "Дети играют во дворе.", "Завтра будет дождь."]
PLAIN = "\n".join(SENTENCES)
FB2 = f"""<?xml version="1.0" encoding="windows-1251"?>
<FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0" xmlns:l="http://www.w3.org/1999/xlink">
<description><annotation><p>Аннотация.</p></annotation></description>
<body><title><p>Глава</p></title><section><p>{A}<a l:href="#n" type="note">[1]</a></p>
<p><emphasis>{B}</emphasis></p><poem><stanza><v>{C}</v></stanza></poem></section></body>
<body name="notes"><section id="n"><p>Примечание.</p></section></body><binary id="c">AAAA</binary>
</FictionBook>""".encode("cp1251")


def each(form):
    return "".join(form.replace("#", str(n)).replace("@", s) + "\n" for n, s in enumerate(SENTENCES, 1))


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path, reading=None, files=()):
    language = load_language("ru")
    documents = read_documents(
        "plain", path, files, [], language.encodings, "all", reading or Reading(language)
    )
    return [text.strip() for document in documents for text in document.paragraphs if text.strip()]


READ = {
    "indented.txt": each("\t@"),
    "leipzig.txt": each("104#\t@"),
    "unnumbered.txt": f"{A}\n2\t{B}\n3\t\n4\t{C}",
    "dotted.txt": each("#. @"),
    "spaced.txt": each("    10# @"),
    "grep.txt": each("#0:@"),
    "kaldi.txt": each("anna_00# @"),
    "named_ids.txt": "id text\n" + each("анна_# @"),
    "paths.txt": each("wav/a#.wav,@"),
    "semicolons.txt": each("#;ru;@"),
    "commas.csv": each("#,@"),
    "commented.txt": "# exported in May\n" + each("#\t@"),
    "verses.txt": each("3:# @"),
    "clauses.txt": each("2.1.#. @"),
    "speakers.txt": each("Анна\t@"),
    "pipes.txt": each("a#|@"),
    "tatoeba.tsv": each("#\trus\t@\tanna\t2010-01-01 10:00:00"),
    "languages.csv": each("#\tukr\tЯ тут живу давно.\n#0\trus\t@"),
    "pairs.tsv": each("#\t@\t#0\tThis is the translation."),
    "header.tsv": "id\tsentence\tsource\n" + each("#\t@\tкнига"),
    "excel.csv": ("sep=;\r\nНомер;Текст\r\n" + each("#;@\r")).encode("cp1251"),
    "quoted.csv": ",review,stars\n" + each('#,"@",5'),
    "headless.csv": each('#,"@"'),
    "one_column.csv": "text\n" + each('"@"'),
    "prose.csv": PLAIN,
    "multiline.tsv": f'text\tid\n"{A}\n{B}"\t1\n{C}\t2\n',
    "a.jsonl": "".join(
        json.dumps({"id": 17, "title": "Заголовок тут.", "text": s}) + "\n" for s in SENTENCES
    ),
    "jsonl.txt": json.dumps({"content": PLAIN, "meta": {"year": 2020}}).encode("utf-16"),
    "nested.jsonl": each('{"translation": {"en": "This is the translation.", "ru": "@"}}'),
    "array.json": json.dumps([{"n": 1, "sentence": s} for s in SENTENCES], indent=1),
    "tokens.jsonl": "".join(json.dumps({"text": s.split()}) + "\n" for s in SENTENCES),
    "notes.fb2": FB2.replace(b'"notes"', '"Примечания"'.encode("cp1251")),
    "items.xml": "<TEI><body><p><s>Мама мыла раму,</s><list><item>а</item><item>кошка спала.</item>"
    f"</list></p><p>{B}</p><p>{C}</p></body></TEI>",
    "strings.json": json.dumps(SENTENCES),
    "samples.json": json.dumps({"meta": {"title": "Книга"}, "samples": [{"text": s} for s in SENTENCES]}),
    "wiki_00": f'<doc id="7" url="?curid=7" title="Литва">\nЛитва\n\n{A}\n&lt;a href="x"&gt;{B}&lt;/a&gt;\n'
    f'</doc>\n<doc id="8" url="?curid=8" title="Я &quot;1&quot;">\nЯ "1"\n\n{C}\n__NOTOC__\n</doc>\n',
    "wiki_01": json.dumps({"id": "7", "url": "?curid=7", "title": "Литва", "text": f"Литва\n\n{PLAIN}"}),
    "a.fb2": FB2,
    "a.fb2.zip": zipped({"книга.fb2": FB2}),
    "a.xml": "<TEI><text><body>" + each("<p>@</p>") + "</body></text></TEI>",
    "a.conllu": each("1\t@" + "\t_" * 8 + "\n"),
    "fortunes.txt": each("@\n\t\t-- Автор\n%"),
    "a.txt.bz2": bz2.compress(PLAIN.encode()),
    "a.jsonl.zst": b"".join(
        zstandard.compress(line.encode()) for line in each('{"text": "@"}').splitlines(True)
    ),
    "one.zip": zipped({"corpus": PLAIN}),
    "several.zip": zipped(
        {
            "b/2.zip": zipped({"2.txt": f"{B}\n{C}"}),
            "a.txt": A,
            "__MACOSX/._a.txt": b"\0\5",
            "c.jpg": b"\xff\xd8\xff",
        }
    ),
}


@pytest.mark.parametrize("name", READ)
def test_a_format_gives_its_sentences_alone_as_a_file_and_in_a_folder(tmp_path, name):
    assert read(save(tmp_path / name, READ[name])) == read(tmp_path) == SENTENCES


@pytest.mark.parametrize(
    "text",
    [
        "1 рубль\n2 рубля\n3 рубля",
        "1812 год был трудным.\n1941 год был труднее.\n1945 год принёс мир.",
        "12:30 Обед\n13:00 Сон\n14:15 Прогулка",
        "10 000 рублей",
        "1812 — Наполеон в Москве.\n1825 — Восстание.\n1861 — Реформа.",
        "1 января был мороз.\n2 февраля шёл снег.\n3 марта всё растаяло.",
        "8 Marca był mróz.\n1 Maja padał deszcz.\n3 Maja było ciepło.",
        "Кот\tспит на окне.\nПёс\tест во дворе.\nМы\tпьём чай.",
        "кот\tспит\tдома\nпёс\tест\tкашу\nмы\tпьём\tчай",
        "900 рублей\n500 рублей\n100 рублей\n50 рублей",
        "глава 1\nчасть 2\nтом 3\nкнига 4",
        "# Глава\nКот **спит**.",
        "Введение\n1. Кот спит.\n2. Кот ест.\n3. Кот пьёт.\nТак.\nИ вот так.\nИ всё.",
        "Открыто с 9.00 18.00 ежедневно",
        "текст, конечно\nхороший, но длинный",
        "<s> кот спит </s>\n<s> кот ест </s>",
        "<noise> кот спит\nкот ест",
        "<i>Эпиграф</i>\nКот спит.",
        '["Кот"] спит.\n{Кот} ест.',
        "Кот\tспит на окне.\nКот ест.\nКот пьёт.",
    ],
)
def test_text_that_only_resembles_a_format_is_kept_whole(tmp_path, text):
    assert read(save(tmp_path / "a.txt", text)) == text.split("\n")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (f"<!DOCTYPE html>\n<html><body><p>{A}</p></body></html>", "HTML"),
        (each("<p>@</p>"), "HTML"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": A}), "DOCX"),
        (r"{\rtf1\ansi \u1052?}", "RTF"),
        (each("@ (anna_#)"), "TRN"),
        (each("#000 #900 @"), "TIMIT"),
        (each("- id: #\n  text: @"), "YAML"),
        ("% options\n\\relax\n\\documentclass{book}", "LaTeX"),
        (f'<?xml version="1.0"?>\n<tmx version="1.4"><body><seg>{A}</seg></body></tmx>', "root <tmx>"),
        ('<mediawiki xmlns="x"><page/></mediawiki>', "WikiExtractor"),
        ('<TEI><body><p><seg><fs type="morph"/></seg></p></body></TEI>', "format: nkjp"),
        (each("#\n00:00:0#,000 --> 00:00:0#,900\n@\n"), "SRT"),
        (each("#\n00:00:0#,000 --> 00:00:0#,900\n@\n").encode("utf-16"), "SRT"),
        (f"WEBVTT\n\n00:01.000 --> 00:02.000\n{A}", "WebVTT"),
        (each("a 1 anna #.0 #.9 @"), "STM"),
        ("\n\\data\\\nngram 1=1\n\n\\1-grams:\n-1 да\n\\end\\\n", "ARPA"),
        ("1\tмама\t30\n2\tрама\t20\n", "without a column of sentences"),
        ("и 900\nв 800\nне 500\nна 400\n", "words with their counts"),
        ("    900 и\n    800 в\n     50 не\n      4 на\n", "words with their counts"),
        ("".join(f"{letter}а,{ord(letter) * 7 % 11}\n" for letter in "бвгджзклмнпрстфхцчшщ"), "their counts"),
        (f"# Глава\n\n{A} [Здесь](https://example.org/1).", "Markdown"),
        (each('[#, "@"]'), "JSON rows"),
        (each("[00:00:0#] @"), "subtitles"),
        (each("#\t@\t@"), "columns 2, 3 all hold text"),
        (bz2.compress(PLAIN.encode()), r"Rename it to end in \.bz2"),
        (each('{"text": "@"}') + '{"text": "Кот', ":4: this is not JSON"),
        ("// exported\n" + each('{"text": "@"}'), ":1: this is not JSON"),
        (each('{"text": "@"}') + '{"id": 4}', ":4: a record lacks the field text"),
        ("id,text,n\n" + each('#,"@",1') + "4,Да, нет,1", ":5: this row has 4"),
    ],
)
def test_what_is_not_read_is_refused_by_name(tmp_path, content, name):
    with pytest.raises(UserError, match=name):
        read(save(tmp_path / "a.txt", content))


@pytest.mark.parametrize("name", ["a.txt.bz2", "a.jsonl.zst", "one.zip"])
def test_a_compressed_file_that_is_cut_short_is_refused(tmp_path, name):
    with pytest.raises(UserError, match="cannot be read"):
        read(save(tmp_path / name, READ[name][:-9]))


def test_a_fault_in_an_archive_is_placed_there(tmp_path):
    with pytest.raises(UserError, match=r"a\.zip/b\.fb2:\d+: this is not well-formed"):
        read(save(tmp_path / "a.zip", zipped({"b.fb2": FB2[:-20]})))


def test_a_folders_other_files_are_listed_and_not_read(tmp_path):
    others = {
        "info.csv": "name,year\nВойна и мир,1869\nОтцы, дети,1862\n",
        "b.pdf": "%PDF-1.7",
        "README.md": A,
    }
    for name, content in others.items():
        save(tmp_path / name, content)
    with pytest.raises(UserError, match=r"b\.pdf is a PDF file"):
        read(tmp_path)
    save(tmp_path / "a.txt", PLAIN)
    assert read(tmp_path, reading := Reading()) == SENTENCES
    assert reading.unread.keys() == others.keys()
    assert read(tmp_path, files=["*.md"]) == [A]


def test_titles_above_and_among_numbered_lines_leave_the_numbers_labels(tmp_path):
    assert read(save(tmp_path / "a", "Список\nУрок\n" + each("# @"))) == ["Список", "Урок", *SENTENCES]
    assert read(save(tmp_path / "a", ("Урок\n" + each("#. @")) * 2)) == ["Урок", *SENTENCES] * 2


def test_ids_in_no_order_are_labels_before_lower_case_too(tmp_path):
    texts = [sentence.lower() for sentence in SENTENCES * 10]
    lines = map("{} {}".format, random.Random(0).sample(range(1, 9999), len(texts)), texts)
    assert read(save(tmp_path / "a", "\n".join(lines))) == texts


@pytest.mark.parametrize("mark", [",", ";", ":", " "])
def test_a_numbered_sentence_may_begin_with_a_number_or_a_quote_or_be_one_word(tmp_path, mark):
    texts = ["кот спит", "5 июля шёл дождь", "да", "мы пьём чай", '"рама" вымыта']
    lines = (f"{number}{mark}{text}" for number, text in enumerate(texts, 1))
    assert read(save(tmp_path / "a", "\n".join(lines))) == texts


def test_a_row_with_commas_in_its_unquoted_sentence_is_read_whole(tmp_path):
    assert read(save(tmp_path / "a.csv", f"1,{A}\n2,{A}\n")) == [A, A]


def test_what_describes_a_folders_texts_is_not_one_of_them(tmp_path):
    others = {
        "README.txt": B,
        "LICENSE.txt": B,
        "info.csv": f"1,{C}\n2,{C}\n",
        "books.csv": f"title,summary,review\nРама,{B},{C}\n",
        "books.json": json.dumps([{"title": "Рама", "summary": B}]),
    }
    for name, content in (others | {"a.txt": A, "b.csv": f"id,text\n1,{B}", "c.tsv": f"1\t{C}"}).items():
        save(tmp_path / name, content)
    assert read(tmp_path, reading := Reading()) == SENTENCES
    assert reading.unread.keys() == others.keys()


def test_a_text_beside_the_archive_that_it_came_from_is_read_once(tmp_path):
    files = {"a.txt": A, "a.txt.bz2": bz2.compress(A.encode()), "b.txt": B}
    for name, content in (files | {"c.zip": zipped({"a.txt": C, "books/b.txt": B})}).items():
        save(tmp_path / name, content)
    assert read(tmp_path, reading := Reading()) == SENTENCES
    assert reading.unread.keys() == {"a.txt.bz2", "c.zip/books/b.txt"}
    save(tmp_path / "a.txt.bz2", bz2.compress(B.encode()))
    assert read(tmp_path) == [A, B, B, C]


def test_a_leipzig_download_gives_only_its_sentences(tmp_path):
    files = {"sentences": each("#\t@"), "words": each("#\tмама\t5"), "sources": each("#\ta.ru/b\t2020-01-01")}
    with tarfile.open(tmp_path / "rus.tar.gz", "w:gz") as archive:
        for name, content in files.items():
            archive.add(save(tmp_path / name, content), f"rus/rus_10K-{name}.txt")
    assert read(tmp_path / "rus.tar.gz", reading := Reading()) == SENTENCES
    assert reading.notes == ["the text is in the column 2; unused: 1"]


def test_a_pipe_is_recognised_too(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor() as thread:
        thread.submit(save, tmp_path / "pipe", READ["a.jsonl"])
        assert read(tmp_path / "pipe") == SENTENCES


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("seed", range(5))
def test_any_cell_that_the_csv_module_writes_is_read_back(tmp_path, delimiter, seed):
    draw = random.Random(seed)
    pieces = ["да", "нет,", "кот;", '"дом"', "\t", "5"]
    texts = [f"Вот {' '.join(draw.choices(pieces, k=5))} так." for _ in range(600)]
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(number, text, "x") for number, text in enumerate(texts)]
        csv.writer(file, delimiter=delimiter).writerows([("id", "text", "label"), *rows])
    assert read(tmp_path / "a.csv") == texts

import json
import random
import runpy
from collections import Counter
from pathlib import Path

import pytest

from morphgrid.corpora.formats import read_documents, read_tagged
from morphgrid.corpora.text_formats.guessing import guess_format, guess_language
from morphgrid.corpora.text_formats.noise import Noise
from morphgrid.errors import UserError
from morphgrid.languages import load_language

write_nkjp = runpy.run_path(Path(__file__).with_name("nkjp_builder.py"))["write_nkjp"]
SLEPT = ["Spał", "em", "."], ["praet:sg:m1:imperf", "aglt:sg:pri:imperf:wok", "interp"], 1
POLISH = """# genre = spoken (media)
1-2 Spałem _ _ _ _ _ _ _ SpaceAfter=No
1 Spał _ VERB praet:sg:m1:imperf _ _ _ _ _
2 em _ AUX aglt:sg:pri:imperf:wok _ _ _ _ _
3 . _ PUNCT interp _ _ _ _ _

1 Nie _ PART part _ _ _ _ _
1.1 ma _ VERB fin:sg:ter:imperf _ _ _ _ _
2 okna _ NOUN subst:sg:gen:n:ncol _ _ _ _ _
"""
RUSSIAN = """# newpar id = 1
1 Кто-то _ PRON _ Case=Nom _ _ _ _

1 Ещё _ ADV _ _ _ _ _ _

# newpar
1 да _ PART _ _ _ _ _ _
"""


def read(format, root, code="pl", left_out=None, **options):
    left_out = Counter() if left_out is None else left_out
    return list(read_tagged(format, root, [], [], load_language(code), left_out=left_out, **options))


def text(format, root, channel="all"):
    return [p for document in read_documents(format, root, [], [], (), channel) for p in document.paragraphs]


def treebank(folder, content):
    lines = [line if line.startswith("#") else line.replace(" ", "\t") for line in content.split("\n")]
    (folder / "a.conllu").write_text("\r\n".join(lines), encoding="utf-8-sig")
    return folder / "a.conllu"


def test_a_polish_treebank_gives_segments_with_nkjp_tags(tmp_path):
    path = treebank(tmp_path, POLISH)
    speech = (["spał", "em"], SLEPT[1][:2], "a.conllu#1")
    written = (["nie", "okna"], ["qub", "subst:sg:gen:n"], "a.conllu#2")
    assert read("conllu", path) == [speech, written]
    assert read("conllu", path, channel="speech") == [speech]
    assert read("conllu", path, channel="text") == [written]
    assert text("conllu", path) == ["Spałem.", "Nie okna"]
    assert text("conllu", path, "speech") == ["Spałem."]


def test_a_russian_treebank_gives_plain_words_with_universal_tags(tmp_path):
    assert read("conllu", treebank(tmp_path, RUSSIAN), "ru") == [
        (["кто", "то"], ["PRON|Case=Nom"] * 2, "a.conllu#1"),
        (["еще"], ["ADV"], "a.conllu#1"),
        (["да"], ["PART"], "a.conllu#2"),
    ]


@pytest.mark.parametrize(
    ("content", "channel", "message"),
    [
        ("1 kot\n", "all", "a.conllu:1: CoNLL-U needs"),
        (RUSSIAN, "all", "a.conllu:2: Кто-то has the tags"),
        (RUSSIAN, "speech", "no tagged sentence"),
    ],
)
def test_a_wrong_treebank_is_refused(tmp_path, content, channel, message):
    with pytest.raises(UserError, match=message):
        read("conllu", treebank(tmp_path, content), channel=channel)


def test_nkjp_gives_back_what_was_written_in_one_order_with_any_number_of_workers(tmp_path):
    rng, expected = random.Random(0), []
    tags = ["qub", "prep:loc:nwok", "subst:sg:nom:m2", "adj:pl:gen:f:pos"]
    for number in range(40):
        lengths = rng.choices(range(1, 6), k=rng.randrange(1, 5))
        sentences = [
            (rng.choices(["kot", "żółw", "a&b"], k=n), rng.choices(tags, k=n), 1 + i // 2)
            for i, n in enumerate(lengths)
        ]
        write_nkjp(tmp_path / f"{number:02}", sentences)
        expected += [(s, t, f"{number:02}/ann_morphosyntax.xml#{p}") for s, t, p in sentences]
    assert read("nkjp", tmp_path) == read("nkjp", tmp_path, workers=2) == expected


def test_nkjp_speech_loses_its_noise_and_incomprehensible_utterances(tmp_path):
    noisy = [(["Yyy", "tak"], ["interj", "qub"], 1), (["no", "prze"], ["qub", "xxx"], 2)]
    write_nkjp(tmp_path / "talk", noisy, spoken=True)
    write_nkjp(tmp_path / "news", [SLEPT, noisy[1]])
    left_out = Counter()
    assert [s.segments for s in read("nkjp", tmp_path, channel="speech", left_out=left_out)] == [["tak"]]
    assert left_out == {"noise segments": 1, "utterances with incomprehensible words": 1}
    assert [s.segments for s in read("nkjp", tmp_path, channel="text")] == [["spał", "em"], ["no", "prze"]]
    kept = read("nkjp", tmp_path, channel="speech", noise=Noise("", "", ()))
    assert [s.segments for s in kept] == [["yyy", "tak"], ["no", "prze"]]
    assert text("nkjp", tmp_path, "text") == ["Spałem.", "no prze"]


@pytest.mark.parametrize(
    ("old", "new", "message"), [("#m1", "#none", ":5: .*no chosen tag"), ("</p>", "", "not well-formed")]
)
def test_damaged_nkjp_is_named_from_a_worker(tmp_path, old, new, message):
    write_nkjp(tmp_path / "a", [SLEPT])
    path = tmp_path / "a/ann_morphosyntax.xml"
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(UserError, match=message):
        read("nkjp", tmp_path, workers=2)


def test_kwjp_gives_its_samples_and_has_no_channels(tmp_path):
    path = tmp_path / "1.json"
    path.write_text(json.dumps({"samples": [{"text": "Żółw śpi."}, {"text": "Tak."}]}), encoding="utf-8")
    assert text("kwjp", tmp_path) == ["Żółw śpi.", "Tak."]
    with pytest.raises(UserError, match="does not tell speech from text"):
        text("kwjp", tmp_path, "speech")
    path.write_text("[]", encoding="utf-8")
    with pytest.raises(UserError, match="samples"):
        text("kwjp", tmp_path)


def test_format_and_language_are_guessed(tmp_path):
    (tmp_path / "LICENSE.txt").touch()
    assert guess_format(tmp_path) == "plain"
    assert guess_language("conllu", treebank(tmp_path, RUSSIAN)).code == "ru"
    assert guess_language("conllu", treebank(tmp_path, POLISH)).code == "pl"
    assert guess_format(tmp_path) == "conllu"
    write_nkjp(tmp_path / "a", [SLEPT])
    assert guess_format(tmp_path / "a") == "nkjp"
    assert guess_format(tmp_path / "a/header.xml") == "tei"

"""Input as people really have it, followed through stage 1."""

import os
import shutil
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
import soundfile

from morphgrid.acoustics.reuse import mismatches
from morphgrid.corpora.formats import corpus_files, read_documents, read_speech
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.engine.task import Source
from morphgrid.errors import UserError
from morphgrid.experiment.validate import Validation
from morphgrid.files import read_table, write_lines, write_table
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.text import Normalize, SelectText
from morphgrid.pipeline.units.settings import Unit
from morphgrid.recipe.loading import load_recipe
from morphgrid.resources import ROOT
from morphgrid.units.segmenter import Segmenter

SPLIT = {"dev": {"speakers": "005"}, "test": {"speakers": "002"}}


@pytest.fixture
def corpus(tmp_path, builders, spoken):
    return {"format": "folder", "path": builders.folder(tmp_path / "c", spoken), "split": SPLIT}


def test_spellings_of_a_word_are_one_word_in_speech_and_text(corpus, prepared, tmp_path):
    forms = ["ещё", "еще", unicodedata.normalize("NFD", "ЕЩЁ"), "е\xadщ\u200bё", "eщe", "ещ+е", "ещ&#1105;"]
    (corpus["path"] / "001/u0.txt").write_text("\xa0".join(forms), encoding="utf-8")
    (tmp_path / "book.txt").write_bytes("Ещё хлеб, ещё соль.\r\n".encode("koi8_r"))
    data = prepared(corpus)
    book, speech = Normalize(language="ru", location=Source(tmp_path / "book.txt")), folders.Speech(data.out)
    book.make(tmp_path / "book")
    SelectText(language="ru", sources={"book": book}, held_out=[speech], transcripts=speech).make(
        tmp_path / "all"
    )
    assert data.table("text")["u0"].split() == ["еще"] * len(forms)
    assert next(iter(read_table(tmp_path / "all/words.txt").items())) == ("еще", [str(len(forms) + 2)])


def test_capitals_in_eight_bits_are_refused_until_their_encoding_is_named(corpus, prepared):
    for path in corpus["path"].rglob("*.txt"):
        path.write_bytes(f"НАША КОШКА {path.read_text(encoding='utf-8').upper()} ЗА ОКНОМ".encode("cp1251"))
    with pytest.raises(UserError, match=r"garbled by a wrong encoding.*`encoding`"):
        prepared(corpus)
    assert prepared(corpus | {"encoding": "cp1251"}).table("text")["u0"].startswith("наша кошка ")


def test_mixed_audio_is_converted_and_nothing_is_dropped(corpus, prepared):
    kinds = {"001/u0": (8000, "PCM_16"), "001/u3": (44100, "PCM_24"), "005/u1": (48000, "FLOAT")}
    for name, (rate, subtype) in kinds.items():
        right = 0.3 * np.sin(2000 * np.arange(rate // 4) / rate)
        soundfile.write(corpus["path"] / f"{name}.wav", np.stack([0 * right, right], 1), rate, subtype)
    recordings = [soundfile.read(path) for path in prepared(corpus).table("wav.scp").values()]
    assert [(samples.shape, rate) for samples, rate in recordings] == [((4000,), 16000)] * 9
    assert all(samples.std() == pytest.approx(0.3 / 2**0.5, rel=0.02) for samples, _ in recordings)


@pytest.mark.parametrize("speaker", ["", ',"speaker": "she"'])
def test_a_corpus_with_one_speaker_or_none_is_split_by_sentence(tmp_path, spoken, prepared, speaker):
    (root := tmp_path / "c").mkdir()
    for key, _, wav, _ in spoken:
        shutil.copyfile(wav, root / f"{key}.wav")
    lines = [f'{{"audio_filepath": "{key}.wav", "text": "{said}"{speaker}}}' for key, _, _, said in spoken]
    (root / "manifest.jsonl").write_text("\n".join(lines), encoding="utf-8")
    data = prepared({"format": "manifest", "path": root})
    assert [len(data.table("text", name)) for name in ("train", "dev", "test")] == [7, 1, 1]
    assert len(data.table("spk2utt", "train")) == (1 if speaker else 7)
    assert "too few speakers" in data.notes


def test_globalphones_damaged_and_tiny_recordings_are_listed(tmp_path, builders, spoken, prepared):
    root = builders.globalphone(tmp_path / "gp/disc 1", spoken)
    (root / "Russian/adc/001/RU001_1.adc.shn").write_bytes(b"ajkg\x02" + b"\xff" * 99)
    (root / "Russian/adc/001/RU001_2.adc.shn").write_bytes(builders.shorten(np.arange(1000, dtype=np.int16)))
    data = prepared({"format": "globalphone", "path": tmp_path / "gp"}, most_left_out=0.7)
    assert (sorted(data.causes), list(data.table("text", "train"))) == (["RU001_1", "RU001_2"], ["RU001_3"])


def test_festvox_stress_marks_inform_only_the_pronunciation(tmp_path):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/txt.done.data").write_text('( a "з+амок, зам+ок" )\n', encoding="utf-8")
    russian = load_language("ru")
    spelled = russian.transcript(read_speech("festvox", tmp_path, (), {}).utterances[0].text)
    assert list(map(russian.plain, spelled)) == ["замок", "замок"]
    first, second = (russian.pronounce(["замок"], {"замок": {s: 1}})["замок"][0].phones for s in spelled)
    assert first != second


def test_every_locale_gives_the_same_files(tmp_path, builders, tone):
    """Хлеб and sąd hold the byte 0x85, which Latin-1 calls a space."""
    spoken = [(f"хлеб '{n}", f"Хана {n}", tone, word) for n, word in enumerate(["хлеб", "sąd", "хлеб sąd"])]
    builders.folder(tmp_path / "Хлеб", spoken)
    recipe = "extends: any_language\nlanguage: xx\nspeech: {corpora: {a: {format: folder, path: Хлеб}}}"
    (tmp_path / "my.yaml").write_text(recipe, encoding="utf-8")
    plain = {key: value for key, value in os.environ.items() if not key.startswith(("LC_", "LANG"))}
    results = []
    for locale in ({}, {"LC_ALL": "C"}, {"LC_ALL": "C.utf8"}, {"LANG": "ru_RU.UTF-8"}):
        exp = tmp_path / f"exp{len(results)}"
        command = [sys.executable, "-m", "morphgrid", "run", "--recipe", "my.yaml", "--exp", exp]
        subprocess.run([*command, "--stop-stage", "1"], cwd=tmp_path, env=plain | locale, check=True)
        results.append({p.relative_to(exp): p.read_bytes() for p in exp.glob("data/**/*") if p.is_file()})
    assert all(result == results[0] for result in results)
    said = [words for path in exp.glob("data/*/text") for words in read_table(path).values()]
    assert sorted(said) == [["sąd"], ["хлеб"], ["хлеб", "sąd"]]


def test_an_utterance_with_an_overlong_word_is_left_out(corpus, prepared):
    (corpus["path"] / "001/u0.txt").write_text("да" * 51, encoding="utf-8")
    (row,) = prepared(corpus, most_left_out=0.5).listed("left_out")
    assert "its transcript has a word of over 100 letters" in row


@pytest.mark.parametrize("kind", ["sentencepiece", "morfessor"])
def test_a_tiny_text_can_be_trained_on(tmp_path, spoken, kind):
    counts = {word: 1 for *_, said in spoken for word in said.split()}
    segmenter = Segmenter(tmp_path, load_language("ru"), Unit.parse({"kind": kind, "size": 8000}))
    segmenter.train(counts)
    cuts = segmenter.cut(list(counts))
    assert ["".join(morph.text for morph in cut) for cut in cuts] == list(counts)


def test_a_grid_past_its_limit_is_refused_with_the_recipe():
    sweeps = [
        f"units.sentencepiece.sweep.size={list(range(100, 200))}",
        f"lms.kn4.sweep.size={list(range(1, 99))}",
    ]
    with pytest.raises(UserError, match="at most 2,000 cells"):
        load_recipe(ROOT / "recipes/demo.yaml", [*sweeps, "grid=[{units: sentencepiece, lms: kn4}]"])


def test_an_xml_entity_opens_no_other_file(tmp_path):
    (tmp_path / "other").write_text("чужое", encoding="utf-8")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{tmp_path}/other">]><TEI><body><p>&e;</p></body></TEI>'
    (tmp_path / "a.xml").write_text(xml, encoding="utf-8")
    with pytest.raises(UserError, match=r"a\.xml:1"):
        list(next(read_documents("tei", tmp_path, [], [], ())).paragraphs)


def test_an_emptied_utt2spk_is_not_a_corpus_without_speakers(tmp_path, tone):
    for name, content in {"text": "a да", "wav.scp": "a tone.wav", "utt2spk": ""}.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    assert "no speaker" in read_speech("kaldi", tmp_path, (), {}).utterances[0].fault


def test_a_link_hides_no_text_from_a_pattern(tmp_path):
    for name in ("texts/2019/a", "texts/2020/b", "texts/2020/draft"):
        write_lines(tmp_path / f"{name}.txt", ["да"])
    (tmp_path / "latest").symlink_to("texts/2020")

    def read(files, exclude):
        return list(corpus_files("plain", tmp_path, files, exclude))

    kept = ["texts/2019/a.txt", "texts/2020/b.txt"]
    assert read(["texts/**/*.txt"], []) == [*kept, "texts/2020/draft.txt"]
    assert read([], ["texts/*/draft.txt"]) == read([], ["latest/draft.txt"]) == kept
    assert read(["latest/b*"], []) == ["latest/b.txt"]


@pytest.mark.parametrize(
    ("link", "target", "folder", "origins"),
    [
        ("a", "ru/anna", "ru", ["ru/anna/1.wav", "ru/oleg/2.wav"]),
        ("ru/latest", "oleg", None, ["ru/anna/1.wav", "ru/oleg/2.wav"]),
        ("ru/test", "oleg", None, ["ru/anna/1.wav", "ru/test/2.wav"]),
    ],
)
def test_a_link_neither_hides_nor_doubles_a_speaker(tmp_path, builders, tone, link, target, folder, origins):
    builders.folder(tmp_path / "c/ru", [("1", "anna", tone, "да"), ("2", "oleg", tone, "нет")])
    (tmp_path / "c" / link).symlink_to(target)
    found = read_speech("folder", tmp_path / "c", (), {"folder": folder}).utterances
    assert [u.audio.path for u in found] == [tmp_path / "c" / origin for origin in origins]


def model_trained_on(exp, utterance):
    for file in ("am/tri2/final.mdl", "am/tri2/phones.txt", "features/train/mfcc.conf"):
        write_lines(exp / file, [])
    write_table(exp / "features/train/text", {utterance: ["да"]})
    return exp / "am/tri2"


@pytest.mark.parametrize(("speaker", "is_seen"), [("anna", True), ("oleg", False)])
def test_a_reused_model_knows_its_speech_when_both_experiments_renamed_it(tmp_path, speaker, is_seen):
    model = model_trained_on(tmp_path, "a_u1")
    write_table(tmp_path / "ours/test/text", {"cv_u1": ["да"]})
    for folder, row in {"data": "a_u1\tu1\tanna", "ours": f"cv_u1\tu1\t{speaker}"}.items():
        write_lines(tmp_path / folder / "renamed.tsv", ["utterance\tgiven_id\tgiven_speaker", row])
    found = mismatches(model, None, None, Transcripts.read(tmp_path / "ours"))
    assert list(found) == [f"{model} was trained on 1 utterances of test, such as cv_u1."] * is_seen


def test_validate_reads_outside_hypotheses_under_the_corpus_own_ids(tmp_path, builders, tone):
    texts = {"train": "да но ну", "dev": "но да", "test": "ну да"}
    builders.folder(tmp_path / "c", [(f"{name} 1", name, tone, text) for name, text in texts.items()])
    write_lines(tmp_path / "good.tsv", ["test 1\tну да", "train 1\tда"])
    write_lines(tmp_path / "stray.tsv", ["other\tну да"])
    rows = ", ".join(f"{name}: {{test: {name}.tsv}}" for name in ("good", "stray", "absent"))
    corpus = "speech: {corpora: {c: {format: folder, path: c}}}"
    write_lines(tmp_path / "my.yaml", ["extends: standard", "language: ru", corpus, f"outside: {{{rows}}}"])
    stray, absent = Validation(
        load_recipe(tmp_path / "my.yaml").study(), tmp_path, tmp_path / "scratch"
    ).problems
    assert stray.startswith(f"outside.stray.test: {tmp_path}/stray.tsv: no reference has the id 'other'")
    assert absent == f"outside.absent.test: {tmp_path}/absent.tsv does not exist."


@pytest.mark.parametrize(
    ("name", "is_seen"), [("1_2", True), ("news_1_2", True), ("news_1-news_1_2", True), ("2_2", False)]
)
def test_a_reused_model_is_not_tested_on_its_training_speech_under_a_longer_id(tmp_path, name, is_seen):
    model = model_trained_on(tmp_path, "1_2")
    write_table(tmp_path / "data/test/text", {name: ["да"], "old_1_2": ["нет"]})
    found = mismatches(model, None, None, Transcripts.read(tmp_path / "data"))
    assert list(found) == [f"{model} was trained on 1 utterances of test, such as {name}."] * is_seen

"""`morphgrid align`, and the names that it shares with `transcribe`."""

import shutil
import subprocess

import numpy as np
import pytest
import soundfile
from praatio import textgrid

from morphgrid.acoustics.alignment import Alignment, Interval
from morphgrid.acoustics.time_files import Placed, write_textgrids
from morphgrid.corpora.speech.origins import Origin, recording_names
from morphgrid.experiment.finished import Finished
from morphgrid.experiment.recording_names import name_recordings
from morphgrid.files import own_lines, read_json, read_table, write_json, write_lines, write_table
from morphgrid.resources import ROOT


def read_ctm(path):
    found = {}
    for name, _, start, seconds, label in map(str.split, own_lines(path)):
        found.setdefault(name, []).append(Interval(float(start), float(start) + float(seconds), label))
    return found


def labels(ctm):
    return {name: [interval.label for interval in intervals] for name, intervals in ctm.items()}


@pytest.fixture(scope="module")
def aligned(small, morphgrid, tmp_path_factory):
    out = tmp_path_factory.mktemp("aligned")
    morphgrid("align", "--exp", small.exp, "--set", "test", "--format", "ctm", out)
    return read_ctm(out / "words.ctm"), read_ctm(out / "phones.ctm")


def test_every_word_of_the_references_has_a_time_that_its_phones_fill(small, aligned):
    words, phones = aligned
    assert labels(words) == read_table(small.exp / "data/test/text")
    for name, intervals in words.items():
        for start, end, _ in intervals:
            inside = [p.end - p.start for p in phones[name] if start < (p.start + p.end) / 2 < end]
            assert sum(inside) == pytest.approx(end - start)


def test_phone_boundaries_lie_near_those_of_the_voices_own_labels(small, aligned):
    distances = []
    for name, phones in aligned[1].items():
        (path,) = small.exp.glob(f"sources/festvox-ru/**/lab/{name}.lab")
        theirs = np.loadtxt(path, usecols=0)
        distances += [np.abs(theirs - phone.start).min() for phone in phones]
    # Times drawn at random are 25 ms from the nearest, in the median.
    assert np.median(distances) < 0.013


def test_times_keep_up_with_a_rate_whose_frames_are_under_10_ms(small, aligned, morphgrid, tmp_path):
    """At 11,025 Hz, Kaldi's frames are 110 samples apart."""
    exp = small.copy(tmp_path / "exp").exp
    write_json(exp / "recipe.json", read_json(exp / "recipe.json") | {"features": {"sample_rate": 11025}})
    morphgrid("align", "--exp", exp, "--set", "test", "--format", "ctm", tmp_path / "out")
    for name, words in read_ctm(tmp_path / "out/words.ctm").items():
        assert words[-1].start == pytest.approx(aligned[0][name][-1].start * 11000 / 11025, abs=0.001)


def test_an_utterance_that_cannot_be_aligned_is_named(small, morphgrid, tmp_path):
    exp = small.copy(tmp_path / "exp").exp
    said = read_table(exp / "data/test/text")
    write_table(exp / "data/test/text", said | {min(said): said[min(said)] * 30})
    command = "align", "--exp", exp, "--set", "test", "--format", "ctm"
    messages = morphgrid(*command, tmp_path / "a.ctm", messages=True)
    assert f"{min(said)} (test) cannot be aligned" in messages
    assert f"Aligned {len(said) - 1} of {len(said)}" in messages
    assert read_ctm(tmp_path / "a.ctm").keys() == said.keys() - {min(said)}
    assert read_ctm(tmp_path / "a.phones.ctm").keys() == said.keys() - {min(said)}
    assert "is not overwritten" in morphgrid(*command, tmp_path / "a.ctm", status=2)
    assert "not an empty folder" in morphgrid(*command, exp, status=2)

    write_table(exp / "data/test/text", {min(said): said[min(said)] * 30})
    assert "No utterance can be aligned" in morphgrid(*command, tmp_path / "b", status=2)
    assert "Did you mean 'test'" in morphgrid(*command, "--set", "tests", tmp_path / "b", status=2)


def run_reusing(small, folder, corpus, model):
    """A small experiment on `corpus`, with the model and a few sentences of the tests' own run."""
    write_lines(folder / "book.txt", list(own_lines(small.exp / "text/all/sentences.txt"))[:200])
    recipe = [
        "language: ru",
        f"speech: {{corpora: {{c: {corpus}}}}}",
        "text: {sources: {book: {path: book.txt}}}",
        f'acoustic: {{reuse: "{small.exp}/am/{model}"}}',
        "units: {word: {kind: word}}",
        "lms: {kn2: {order: 2}}",
        "decoding: {beam: 8, max_active: 300}",
        "grid: [{units: word, lms: kn2}]",
    ]
    write_lines(folder / "my.yaml", recipe)
    subprocess.run([ROOT / "run.sh", "--recipe", "my.yaml", "--exp", "exp"], cwd=folder, check=True)
    return folder / "exp"


@pytest.fixture(scope="module")
def interview(small, tmp_path_factory):
    """Two folds. Anna and Boris take turns in one long recording, and two files share the stem 0.

    The second of these is a clip whose row has the times of a recording that it was once cut from.
    """
    folder = tmp_path_factory.mktemp("interview")
    said = list(read_table(small.exp / "data/test/text").items())[:6]
    sounds = [soundfile.read(small.exp / f"data/test/wav/{name}.wav", dtype="int16")[0] for name, _ in said]
    edges = np.cumsum([0, *map(len, sounds[:4])]) / 16000
    (folder / "c/digits").mkdir(parents=True)
    soundfile.write(folder / "c/long talk.wav", np.concatenate(sounds[:4]), 16000)
    rows = [f"long talk.wav,u{n},{('anna', 'boris')[n % 2]},{edges[n]},{edges[n + 1]}" for n in range(4)]
    for sound, file in zip(sounds[4:], ("0", "digits/0"), strict=True):
        soundfile.write(folder / f"c/{file}.wav", sound, 16000)
    rows += ["0.wav,0,vera,,", f"digits/0.wav,digits/0,vera,600,{600 + len(sounds[5]) / 16000}"]
    rows = [f"{row},{' '.join(words)}" for row, (_, words) in zip(rows, said, strict=True)]
    write_lines(folder / "c/all.csv", ["path,id,speaker,start,end,text", *rows])
    folds = ", ".join(
        f"{name}: {{train: {{speakers: [{train}]}}, dev: {{speakers: [vera]}}, test: {{speakers: [{test}]}}}}"
        for name, train, test in (("a", "anna", "boris"), ("b", "boris", "anna"))
    )
    exp = run_reusing(small, folder, f"{{format: table, path: c, folds: {{{folds}}}}}", "tri3")
    return exp, [name for name, _ in said], edges


def test_segments_have_their_times_in_the_recording_and_a_tier_for_each_speaker(
    interview, aligned, morphgrid, tmp_path
):
    exp, names, edges = interview
    assert "Aligned 6 of 6" in morphgrid(
        "align", "--exp", exp, "--format", "TextGrid", tmp_path, messages=True
    )
    assert len(list(tmp_path.iterdir())) == 3
    grid = textgrid.openTextgrid(tmp_path / "long talk.TextGrid", includeEmptyIntervals=False)
    assert grid.tierNames == ("anna - words", "anna - phones", "boris - words", "boris - phones")
    for first, speaker in enumerate(("anna", "boris")):
        alone = [
            (edges[n] + word.start, word.label) for n in (first, first + 2) for word in aligned[0][names[n]]
        ]
        words = grid.getTier(f"{speaker} - words").entries
        assert [word.label for word in words] == [label for _, label in alone]
        assert (
            np.median([abs(word.start - start) for word, (start, _) in zip(words, alone, strict=True)]) < 0.02
        )


def test_a_clip_that_was_cut_already_has_its_own_times(interview, morphgrid, tmp_path):
    exp, _, _ = interview
    morphgrid("align", "--exp", exp, "--set", "dev", "--format", "ctm", tmp_path)
    words = read_ctm(tmp_path / "words.ctm")
    assert words.keys() == read_table(exp / "folds/a/data/dev/text").keys()
    assert all(own[0].start < 2 for own in words.values())


def test_the_test_sets_of_all_folds_are_aligned(interview, morphgrid, tmp_path):
    exp, _, _ = interview
    morphgrid("align", "--exp", exp, "--set", "test", "--format", "ctm", tmp_path)
    ((name, words),) = read_ctm(tmp_path / "words.ctm").items()
    assert name == "long_talk"
    assert words == sorted(words)
    assert len(words) == sum(
        len(w) for text in exp.glob("folds/*/data/test/text") for w in read_table(text).values()
    )


def test_segment_takes_the_unit_of_the_named_fold_or_else_the_first(interview, morphgrid, tmp_path):
    exp, _, _ = interview
    write_lines(text := tmp_path / "text", ["кот"])
    command = "segment", "--exp", exp, "--unit", "word", text
    # Each fold's vocabulary has the words of its own training transcripts.
    cuts = {fold: (exp / f"folds/{fold}/units/word/segmentation.txt").read_bytes() for fold in "ab"}
    assert cuts["a"] != cuts["b"]
    for fold, options in {"a": [], "b": ["--fold", "b"]}.items():
        morphgrid(*command, *options, "--save", tmp_path / fold)
        assert (tmp_path / fold / "segmentation.txt").read_bytes() == cuts[fold]
    assert "has no fold 'c'. Valid: a, b." in morphgrid(*command, "--fold", "c", status=2)


def test_transcribe_names_a_corpus_file_as_its_references_do(interview, morphgrid, tmp_path):
    exp, _, _ = interview
    references = exp / "folds/a/data/dev/text"
    top, nested = sorted(read_table(references), key=len)
    assert nested.endswith("digits_0")
    copy = shutil.copytree(exp.parent / "c/digits", tmp_path / "digits")
    other = shutil.copy(copy / "0.wav", tmp_path / "other.wav")
    output = morphgrid("transcribe", "--exp", exp, exp.parent / "c/0.wav", copy / "0.wav", other).splitlines()
    assert [line.split("\t")[0] for line in output] == [top, nested, "other"]
    write_lines(tmp_path / "hyp", output[:2])
    assert '"missing": 0' in morphgrid("score", "--json", references, tmp_path / "hyp")


def test_a_recording_with_one_segment_at_its_start_does_not_pass_for_that_segment(interview, tmp_path):
    exp = shutil.copytree(interview[0], tmp_path / "exp", symlinks=True)
    table = exp / "folds/a/data/recordings.tsv"
    write_lines(table, [row for row in own_lines(table) if "long talk" not in row or row.endswith("\t0.0")])
    assert name_recordings(Finished(exp), [interview[0].parent / "c/long talk.wav"], " ") == ["long talk"]


@pytest.mark.parametrize(("given", "expected"), [(["0"], "vera-0"), (["0", "digits/0"], "vera-digits_0")])
def test_an_earlier_release_names_a_file_by_the_corpus_id(interview, tmp_path, given, expected):
    exp = shutil.copytree(interview[0], tmp_path / "exp", symlinks=True)
    (exp / "folds/a/data/recordings.tsv").unlink()
    rows = (f"vera-{name.replace('/', '_')}\tc\t{name}" for name in given)
    write_lines(exp / "folds/a/data/renamed.tsv", ["utterance\tcorpus\tgiven_id", *rows])
    assert name_recordings(Finished(exp), [interview[0].parent / "c/digits/0.wav"], " ") == [expected]


def test_a_corpus_of_features_is_aligned_but_cannot_transcribe(small, aligned, morphgrid, tmp_path):
    exp = small.copy(tmp_path / "exp").exp
    for subset in ("train", "dev", "test"):
        shutil.rmtree(exp / f"data/{subset}/wav")
        (exp / f"data/{subset}/wav.scp").unlink()
    morphgrid("align", "--exp", exp, "--set", "test", "--format", "ctm", tmp_path / "out")
    assert read_ctm(tmp_path / "out/words.ctm") == aligned[0]
    for command in ("transcribe", "export"):
        assert "own features" in morphgrid(command, "--exp", exp, tmp_path / "x", status=2)


def test_overlapping_utterances_get_tiers_of_their_own(tmp_path):
    words = [Interval(0, 2, 'a "b"'), Interval(1, 3, "c"), Interval(2, 4, "d")]
    write_textgrids(tmp_path, [Placed("r", 1, "", Alignment([word], [word]), word.end) for word in words])
    grid = textgrid.openTextgrid(tmp_path / "r.TextGrid", includeEmptyIntervals=False)
    found = {tier.name: [entry.label for entry in tier.entries] for tier in grid.tiers}
    assert found == {"words": ['a "b"', "d"], "phones": ['a "b"', "d"], "words 2": ["c"], "phones 2": ["c"]}


def test_no_two_recordings_share_a_name_or_leave_the_folder():
    origins = {
        "a": Origin("one", "x/talk.wav", "", None, 0.0),
        "b": Origin("one", "y/talk.wav", "", None, 1.0),
        "c": Origin("two", "x/talk.wav", "", None, 0.0),
        "d": Origin("two", "", "../Y talk", None, 0.0),
        "Y_talk": Origin("two", "z.wav", "", None, None),
    }
    assert recording_names(origins) == {"a": "x_talk", "b": "y_talk_2", "c": "x_talk_2", "d": "_._Y talk"}

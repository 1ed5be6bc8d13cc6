import pytest
import soundfile
import transformers

from morphgrid.errors import UserError
from morphgrid.files import read_json, read_table, write_table
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.pipeline.outside.lists import write_lists
from morphgrid.pipeline.outside.whisper import RunWhisper
from morphgrid.pipeline.rescoring.attention import ScoreWithWhisper
from morphgrid.pipeline.whisper.encoding import CheckWhisper, EncodeWindows
from morphgrid.scoring.align import character_error_counts


@pytest.fixture(scope="module")
def inputs(tiny, sentences, tmp_path_factory):
    """Two encoded utterances, by a model in a folder that transformers saved."""
    folder = tmp_path_factory.mktemp("tasks")
    transformers.WhisperForConditionalGeneration.from_pretrained(tiny).save_pretrained(folder / "model")
    transformers.WhisperProcessor.from_pretrained(tiny).save_pretrained(folder / "model")
    (data := folder / "data/test").mkdir(parents=True)
    for name, (samples, _) in zip("ab", sentences, strict=False):
        soundfile.write(data / f"{name}.wav", samples, 16000)
    write_table(data / "wav.scp", {name: [f"{data / name}.wav"] for name in "ab"})
    write_table(data / "utt2dur", {name: ["5"] for name in "ab"})
    given = {"model": folders.Pretrained(folder / "model"), "data": folders.Speech(data.parent)}
    (checked := CheckWhisper(**given, language="ru", sets=["test"], one_window=True)).make(folder / "checked")
    (encoded := EncodeWindows(**given, subset="test")).make(folder / "encoded")
    return {"model": given["model"], "checked": checked, "encoded": encoded, "language": "ru"}


def test_whispers_words_are_close_to_what_was_said(inputs, sentences, tmp_path):
    (task := RunWhisper(**inputs, beam=3, replacements=None)).make(tmp_path)
    said = {name: words for name, (_, words) in zip("ab", sentences, strict=False)}
    for name, errors in character_error_counts(said, read_table(task.words)).items():
        assert errors < 0.3 * len(" ".join(said[name]))


def test_each_utterance_prefers_its_own_sentence(inputs, sentences, tmp_path):
    texts = [(" ".join(words), -rank) for rank, (_, words) in enumerate(sentences[:2])]
    write_lists(lists := folders.Lists(tmp_path), {"a": texts, "b": texts}, load_language("ru"))
    (task := ScoreWithWhisper(**inputs, lists=lists, history=2)).make(tmp_path / "costs")
    a_right, a_wrong, b_wrong, b_right = read_json(task.costs)["decoder"]
    assert 0 < a_right < a_wrong - 10
    assert 0 < b_right < b_wrong - 10


def test_a_set_without_audio_is_refused_and_a_long_utterance_only_by_the_rescoring(tiny, tmp_path):
    def check(one_window):
        fields = {"model": folders.Pretrained(tiny), "data": folders.Speech(tmp_path), "sets": ["test"]}
        CheckWhisper(**fields, language="ru", one_window=one_window).make(tmp_path / "checked")

    (tmp_path / "test").mkdir()
    write_table(tmp_path / "test/utt2dur", {"long": ["31"]})
    with pytest.raises(UserError, match="Whisper needs audio"):
        check(one_window=False)
    write_table(tmp_path / "test/wav.scp", {"long": ["long.wav"]})
    check(one_window=False)
    with pytest.raises(UserError, match="up to 30 s, and test has 1 over that"):
        check(one_window=True)

import shutil

import pytest

from morphgrid.errors import UserError
from morphgrid.files import read_json, write_json
from morphgrid.whisper.model_folder import opening_tokens, refuse_long

RUSSIAN = [50258, 50263, 50359, 50363]


@pytest.fixture
def folder(tiny, tmp_path):
    return shutil.copytree(tiny, tmp_path / "own", ignore=shutil.ignore_patterns("*.safetensors"))


def configure(folder, **changes):
    write_json(folder / "config.json", read_json(folder / "config.json") | changes)


def test_either_layout_of_the_tokenizer_will_do_but_not_none(folder):
    assert opening_tokens(folder, "ru") == RUSSIAN
    (folder / "tokenizer.json").unlink()
    assert opening_tokens(folder, "ru") == RUSSIAN
    (folder / "merges.txt").unlink()
    with pytest.raises(UserError, match="lacks Whisper's tokenizer"):
        opening_tokens(folder, "ru")


@pytest.mark.parametrize("language", ["hsb", "yue", "transcribe"])
def test_a_language_that_the_model_lacks_is_refused(tiny, language):
    with pytest.raises(UserError, match=f"lacks the language '{language}'.* pl, ps, pt, "):
        opening_tokens(tiny, language)


def test_bokmal_is_whispers_norwegian(tiny):
    assert opening_tokens(tiny, "nb") == opening_tokens(tiny, "no")


def test_an_english_only_model_is_not_told_its_language(folder):
    configure(folder, vocab_size=51864)
    assert opening_tokens(folder, "en") == [RUSSIAN[0], RUSSIAN[-1]]
    with pytest.raises(UserError, match=r"one of these: en\."):
        opening_tokens(folder, "ru")


def test_another_type_of_model_is_refused(folder):
    configure(folder, model_type="wav2vec2")
    with pytest.raises(UserError, match="needs a Whisper model"):
        opening_tokens(folder, "ru")


def test_thirty_seconds_are_the_most():
    refuse_long({"a": 30.0}, "dev")
    with pytest.raises(UserError, match=r"dev has 2 over that, such as c \(45 s\)"):
        refuse_long({"a": 30.0, "b": 30.1, "c": 45.0}, "dev")

import json

import numpy as np
import pytest

from morphgrid.ctc.label_files import fitted, read_labels
from morphgrid.ctc.labels import Columns, Labels
from morphgrid.ctc.model_folder import model_columns
from morphgrid.errors import UserError
from morphgrid.languages import load_language

RUSSIAN, ENGLISH = load_language("ru"), load_language("en")


def greedy(said, language=RUSSIAN, **given):
    """The words of one frame for each of the labels `said`."""
    names = sorted(set(said))
    columns = Columns.named(names, language, **given)
    posteriors = np.eye(len(names), dtype=np.float32)[[names.index(name) for name in said]]
    return " ".join(columns.labels.greedy(columns.reordered(posteriors)))


@pytest.mark.parametrize(
    "said",
    [
        ["<s>", "Е", "Ё", "|", "|", "Д", "<pad>", "А", "А", "|", "</s>"],
        ["е", "[PAD]", "е", " ", "д", "а", "[UNK]", "!"],
        ["е", "_", "е", "<space>", "д", "а"],
        ["е", "-", "е", "|", "д", "а"],
        ["е", "", "е", "-", "д", "а", " "],
        ["е", "<blk>", "е", "_", "д", "а"],
        ["▁е", "<blk>", "ё", "▁", "да", ".", "<unk>"],
        ["е", "##е", "[PAD]", "д", "##а"],
        ["е@@", "<blank>", "е", "д@@", "а"],
        ["е", "ё</w>", "<b>", "да</w>"],
        ["е", "+", "е", "\N{COMBINING ACUTE ACCENT}", "<pad>", "|", "д", "'", "а"],
    ],
)
def test_the_usual_conventions_all_spell_the_same_words(said):
    assert greedy(said) == "ее да"


def test_an_apostrophe_is_a_letter_in_english_and_capitals_follow_the_language():
    assert greedy(["ĠI", "’", "m", "<pad>", "Ġin"], ENGLISH) == "i'm in"
    assert greedy(["I", "<pad>", "|", "İ"], load_language("tr")) == "ı i"


def test_a_greedy_word_is_as_sure_as_its_weakest_frame():
    labels, peaks = Labels(("", " да", "ж", "е и")), [0.5, 0.9, 0.8, 0.7, 0.95, 0.6, 0.75]
    posteriors = np.log(np.eye(4)[[0, 1, 1, 0, 2, 3, 2]] * np.array(peaks)[:, None] + 1e-9)
    assert labels.greedy(posteriors) == ["даже", "иж"]
    assert labels.confidences(posteriors[:5]) == pytest.approx([0.7])
    assert labels.confidences(posteriors) == pytest.approx([0.6, 0.6])


def test_an_unusual_blank_and_boundary_must_be_named():
    said = ["а", "0", "а", "/", "я"]
    with pytest.raises(UserError, match="Name it with `blank`"):
        greedy(said)
    with pytest.raises(UserError, match="Name it with `word_boundary`"):
        greedy(said, blank="0")
    with pytest.raises(UserError, match="none of the labels"):
        greedy(said, blank=4)
    assert greedy(said, blank="0", boundary="/") == greedy(said, blank=1, boundary="/") == "аа я"


def test_labels_may_miss_a_rare_letter_but_not_a_common_one():
    labels = Labels.of_letters(["да"])
    assert labels.check_coverage(["да"], "dev") == []
    assert "no label spells ъ, so 1 of the 301" in labels.check_coverage(["да"] * 300 + ["адъ"], "dev")[0]
    with pytest.raises(UserError, match=r"do not cover the text: no label spells ъ, .* such as адъ"):
        labels.check_coverage(["да"] * 100 + ["адъ"], "dev")


@pytest.mark.parametrize(
    "text",
    [
        "[PAD]\n \n1\nя\n",
        "[PAD]\r\n \r\n1\t\r\nя \r\n\r\n",
        "[PAD] 0\n  1\n1 2\nя 3\n",
        "я\t4\n[PAD]\t1\n \t2\n\n1\t3\n",
        "[PAD]\t0\n \t-1.5\n1\t-2\nя\t-3e1\n",
        '["[PAD]", " ", "1", "я"]',
        '{"я": 3, "[PAD]": 0, "1": 2, " ": 1}',
        '{"labels": ["[PAD]", " ", "1", "\\u044f"], "is_bpe": false}',
    ],
)
def test_every_form_of_list_gives_the_same_labels(tmp_path, text):
    (tmp_path / "labels").write_bytes(text.encode("utf-8-sig"))
    assert read_labels(tmp_path / "labels") == ["[PAD]", " ", "1", "я"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "lists no labels"),
        ("а 0\nб 2\n", "where 1 should come next"),
        ("а б в\n", "one label"),
        ('{"rus": {"а": 0}}', "several languages"),
        ('["а", 1]', "must be a string"),
        ('["а", "б"', "JSON"),
    ],
)
def test_a_faulty_list_is_refused(tmp_path, text, cause):
    (tmp_path / "labels").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=cause):
        read_labels(tmp_path / "labels")


def test_a_blank_that_is_not_listed_is_found_and_symbols_without_an_output_go():
    first, last = np.eye(3)[[0, 0, 1, 2]], np.eye(3)[[2, 0, 1, 2]]
    assert fitted([" ", "а"], first) == ["<blank>", " ", "а"]
    assert fitted([" ", "а"], last) == [" ", "а", "<blank>"]
    assert fitted(["<eps>", "<blk>", " ", "а", "#0", "#1"], first) == ["<blk>", " ", "а"]
    assert fitted(["<blk>", "|", "а", "</s>", " "], first) == ["<blk>", "|", "а"]
    assert fitted(["<blk>", " ", "а", "б"], first) is None


@pytest.mark.parametrize("added", [1, 2])
def test_a_vocab_json_may_lack_the_tokens_that_were_added_behind_its_blank(added):
    names, sample = ["|", "а", "[UNK]", "[PAD]"], np.eye(4 + added)[[3, 1, 3, 0, 3]]
    assert Columns.named(fitted(names, sample), RUSSIAN).spellings == (" ", "а", "", "", *[""] * added)


def test_a_model_folder_names_its_own_blank_and_boundary(tmp_path):
    config = {"architectures": ["HubertForCTC"], "conv_stride": [5, 64], "vocab_size": 5, "pad_token_id": 2}
    files = {
        "config": config,
        "preprocessor_config": {},
        "vocab": {"/": 0, "Я": 1, "B": 2},
        "tokenizer_config": {"word_delimiter_token": "/"},
    }
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    columns = model_columns(tmp_path, RUSSIAN)
    assert columns.spellings == (" ", "я", "", "", "")
    (tmp_path / "preprocessor_config.json").write_text(json.dumps({"sampling_rate": 8000}))
    with pytest.raises(UserError, match="20 ms at 16 kHz"):
        model_columns(tmp_path, RUSSIAN)
    (tmp_path / "preprocessor_config.json").unlink()
    with pytest.raises(UserError, match="on the model's processor too"):
        model_columns(tmp_path, RUSSIAN)
    (tmp_path / "config.json").write_text(json.dumps({"architectures": ["WhisperForConditionalGeneration"]}))
    with pytest.raises(UserError, match="Give it as the `encoder`"):
        model_columns(tmp_path, RUSSIAN)

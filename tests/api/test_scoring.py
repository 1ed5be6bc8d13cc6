import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from morphgrid.api.scoring import score
from morphgrid.cli.main import app
from morphgrid.corpora import ids
from morphgrid.errors import UserError

pytestmark = pytest.mark.filterwarnings("error")


def written(name, texts):
    Path(name).write_text("".join(f"{key} {text}\n" for key, text in texts.items()), encoding="utf-8")
    return Path(name)


REF = {"u1": "Мама мыла раму.", "u2": "ещё два дня", "u3": "да"}
HYP = {"u1": "мама мыла рамы", "u2": "еще 2 дня", "u3": ""}
WITH_IDS = {
    "path": written,
    "name": lambda name, texts: str(written(name, texts)),
    "dict": lambda _, texts: dict(reversed(texts.items())),
    "words": lambda _, texts: {key: text.split() for key, text in texts.items()},
    "series": lambda _, texts: pd.Series({key: text or None for key, text in texts.items()}).iloc[::-1],
}
IN_ORDER = {
    "list": list,
    "generator": iter,
    "array": lambda texts: np.array(list(texts)),
    "words": lambda texts: [text.split() for text in texts],
    "missing values": lambda texts: [text or pd.NA for text in texts],
    "series": lambda texts: pd.Series([text or np.nan for text in texts], index=[7, 3, 5]),
}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def counts(result):
    return result.ref_words, result.substitutions, result.deletions, result.insertions, result.missing


@pytest.mark.parametrize("ref", WITH_IDS)
@pytest.mark.parametrize("hyp", WITH_IDS)
def test_texts_with_ids_are_paired_by_them(ref, hyp):
    result = score(WITH_IDS[ref]("ref", REF), WITH_IDS[hyp]("hyp", HYP), language="ru")
    assert counts(result) == (7, 1, 1, 0, 0)


@pytest.mark.parametrize("form", IN_ORDER)
def test_lists_are_paired_by_their_order(form):
    ref, hyp = list(REF.values()), list(HYP.values())
    assert counts(score(ref, IN_ORDER[form](hyp), language="ru")) == (7, 1, 1, 0, 0)
    assert counts(score(IN_ORDER[form](ref), hyp, language="ru")) == (7, 1, 1, 0, 0)


@pytest.mark.parametrize(
    ("hyp", "errors"),
    [("мама мыла рамы", 1), ("", 3), (".", 3), ("и/или", 3), ("мама\nмыла раму", 0), ("мама " * 2000, 1999)],
)
def test_a_string_is_one_utterance(hyp, errors):
    result = score("Мама мыла раму.", hyp)
    assert (result.errors, result.utterances, result.ci_low, result.second) == (errors, 1, None, None)


@pytest.mark.parametrize("systems", [["hyp"], ["hyp", "hyp2"]])
def test_the_attributes_are_the_commands_json(systems):
    ref = {f"u{n}": f"мама мыла {'раму ' * n}" for n in range(12)}
    texts = {"hyp": dict.fromkeys(ref, "мама мыла раму"), "hyp2": ref}
    speakers = {name: f"s{n // 2}" for n, name in enumerate(ref)}
    for name, own in {"ref": ref, "utt2spk": speakers, **texts}.items():
        written(name, own)
    options = ["--json", "--utt2spk", "utt2spk", "--by", "speaker", "--seed", "3"]
    printed = json.loads(CliRunner().invoke(app, ["score", "ref", *systems, *options]).stdout)
    result = score(ref, *map(texts.get, systems), utt2spk=list(speakers.values()), by="speaker", seed=3)
    assert result.as_dict() == printed
    assert (result.errors, result.speakers, "verdict" in printed) == (56, 6, len(systems) == 2)
    assert all(getattr(result, key) == printed[key] for key in printed.keys() - {"second"})


def test_columns_marks_and_replacements_are_options():
    Path("both.csv").write_text("id,a,b\nu1,да [гудок] ООН,да о о эн\n", encoding="utf-8")
    Path("table").write_text("ООН\tо о эн\n", encoding="utf-8")
    options = {"language": "ru", "replacements": "table", "noise_marks": "[гудок]"}
    assert counts(score("both.csv", "both.csv", ref_column="a", hyp_column="b", **options)) == (4, 0, 0, 0, 0)
    with pytest.raises(UserError, match="as in ref_column='NAME'"):
        score("both.csv", "both.csv")


def test_remarks_are_warnings_at_the_callers_line(capsys):
    with pytest.warns(UserWarning) as caught:
        result = score(REF, {"u2": HYP["u2"]})
    assert [(warning.filename, str(warning.message)) for warning in caught] == [
        (__file__, "hyp: no hypothesis for 2 of 3 utterances, such as 'u1'. Their words count as deleted."),
        (__file__, "hyp: 1 words keep their digits, such as '2'. `language` spells numbers out."),
    ]
    assert (result.missing, *capsys.readouterr()) == (2, "", "")


@pytest.mark.parametrize(
    ("ref", "hyp", "options", "message"),
    [
        ("ref.txt", "hyp.txt", {}, "ref.txt: there is no such file"),
        ("data/test/text", "exp/words", {}, "data/test/text: there is no such file"),
        ("ref", "hpy", {}, "ref has utterance ids, and hyp is text without any"),
        (["да"], {"u1": "да"}, {}, "hyp has utterance ids, and ref is text without any"),
        (["да", "нет"], ["да"], {}, "ref has 2 utterances and hyp has 1"),
        (REF, {"u4": "да"}, {}, "hyp: no reference has the id 'u4'"),
        (pd.Series(["да", "нет"], index=[0, 0]), ["да", "нет"], {}, "ref has the id '0' more than once"),
        (list(REF.items()), list(HYP.items()), {}, r"ref\[0\] is \('u1'"),
        (["да"], [{"text": "да"}], {}, r"hyp\[0\] is {'text'"),
        (pd.DataFrame({"text": ["да"]}), ["да"], {}, "ref is of the type DataFrame"),
        ({"да", "нет"}, ["да", "нет"], {}, "ref is of the type set"),
        ("да", None, {}, "hyp is None"),
        ([], [], {}, "ref: it has no words"),
        ("да", "да", {"by": "word"}, "`by` is 'word'"),
        ("да", "да", {"by": "speaker"}, "by='speaker' needs `utt2spk`"),
        ("да", "да", {"seed": -1}, "`seed` is -1"),
        ("да", "да", {"language": "Russian"}, "Did you mean 'ru'"),
        ("да", "да", {"hyp_column": "text"}, "hyp: it has no header"),
    ],
)
def test_what_cannot_be_paired_or_read_is_refused(ref, hyp, options, message):
    written("ref", REF)
    with pytest.raises(UserError, match=message):
        score(ref, hyp, **options)


@pytest.mark.parametrize("form", ["call{}/audio", "/data/call{}/audio.wav", "call{}_audio"])
def test_an_id_is_compared_with_one_reference_though_all_files_have_one_name(form):
    names = ids.Names(f"call{n}/audio" for n in range(2000))
    assert all(names.fitting(form.format(n)) == [f"call{n}/audio"] for n in range(2000))

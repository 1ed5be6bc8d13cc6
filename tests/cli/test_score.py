import json
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from morphgrid.cli.main import app
from morphgrid.corpora.transcripts import References, read_hypotheses
from morphgrid.errors import UserError
from morphgrid.scoring.written import Written

REF = "u1 мама мыла раму\nu2 ещё два дня\nu3 да\n"
HYP = "u1 мама мыла рамы\nu2 еще два дня\nu3\n"
CTM = ";; made\nu1 1 10.5 0.2 рамы 0.9\nu1 1 0.0 0.2 мама\nu1 1 2 0.2 мыла\n"
CTM += "u2 A 0 1 еще\nu2 A 1 1 два\nu2 A 2 1 дня\n"
FORMS = {
    "kaldi": HYP,
    "padded": "\n  u1  мама мыла рамы\t\n\nu2 еще\xa0два дня\t\nu3 \nu3\n",
    "tabs": "u1\tмама мыла рамы\nu2\tеще два дня\nu3\t\n",
    "titles": "Calls of May 2024\t\n\t\nРасшифровка\nu1\tмама мыла рамы\nu2\tеще два дня\nu3\t\n",
    "paths": "my audio/u1.wav\tмама мыла рамы\nC:\\audio\\U2.FLAC\tеще два дня\n./u3.mp3\n",
    "whisper": "u1\t Мама мыла «рамы».\nu2\t— Ещё 2 дня…\nu3\t...\n",
    "trn": "мама мыла рамы (u1)\nеще (два) дня (u2) \n(u3)\n",
    "ctm": CTM,
    "ctm of eight fields": re.sub(r"(?m)([а-я])( 0.9)?$", r"\1 NA lex anna", CTM)
    + "u3 1 0 1 ах 1 non-lex anna\n",
    "ctm with other types": re.sub(r"(?m)([а-я])( 0.9)?$", r"\1 1.0 word anna", CTM),
    "settings": "id,text,status,model\nu1,мама мыла рамы,ok,whisper large\nu2,еще два дня,ok,whisper large\n",
    "stm": ";; made\nu1 1 a 1 2 <o,f0> рамы\nu1 1 a 0.0 1 мама мыла\nu2 1 a 0 2.5 еще два дня\n",
    "line break": 'id,text\nu1,"Мама\nмыла, рамы"\nu2,еще два дня\n',
    "marks": "u1 <s> мама [noise] мыла <unk> рамы </s>\n"
    "u2 <|0.00|> еще (смех) два !SIL дня\nu3 [BLANK_AUDIO]\n",
    "other columns": "id,gender,seconds,reference,whisper\n"
    "u1,male,1.5,да,мама мыла рамы\nu2,male,2,да,еще два дня\n",
    "json": '{"id": "u1", "text": "мама мыла рамы"}\n{"id": "u2", "text": "еще два дня"}\n'
    '{"id": "u3", "text": null}',
    "nemo": '{"audio_filepath": "/a/u1.wav", "text": "мама мыла раму", "pred_text": "мама мыла рамы"}\n'
    '{"audio_filepath": "/a/u2.wav", "text": "еще два дня", "pred_text": "еще два дня"}\n',
    "csv": ',file,text\n0,u1.wav,"мама, мыла рамы"\n1,u2.wav,еще два дня\n2,u3.wav,\n',
    "header": "ID\tText\nu1\tмама мыла рамы\nu2\tеще два дня\nu3\t\n",
}


@pytest.fixture
def score(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*texts, options="--json", encoding="utf-8", newline="\n"):
        names = ["ref", "hyp", "hyp2"][: len(texts)]
        for name, text in zip(names, texts, strict=True):
            (tmp_path / name).write_text(text, encoding=encoding, newline=newline)
        return CliRunner().invoke(app, ["score", *options.split(), *names], catch_exceptions=False)

    return run


def figures(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout, parse_constant=pytest.fail)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1251", "\r\n")]
)
def test_every_form_of_a_file_scores_the_same(score, form, encoding, newline):
    found = figures(
        score(REF, FORMS[form], options="--json --language ru", encoding=encoding, newline=newline)
    )
    assert [found[key] for key in ("errors", "ref_words", "substitutions", "deletions")] == [2, 7, 1, 1]
    assert (found["wer"], found["cer"]) == pytest.approx((200 / 7, 300 / 27))


@pytest.mark.parametrize(
    ("hyp", "message"),
    [
        (HYP + "u9 нет\n", "no reference has the id 'u9'"),
        (HYP + "u1 нет\n", "hyp:4: the id 'u1' is on line 1 too"),
        (HYP + "a/u1.wav нет\n", "both 'u1' and 'a/u1.wav'"),
        ("мама (u1)\nеще (u2)\nда\n", "hyp:3: the other lines are trn"),
        ("{ мама / папа } (u1)\n", "alternatives"),
        (CTM + "u3 да\n", "hyp:8: the other lines are CTM"),
        (CTM + "u2 B 0 1 да\n", "several channels"),
        ("u1\tанна\tмама\n", "more than two columns"),
        ("u1\tмама\n\tеще\n", "hyp:2: it has no utterance id"),
        ("Расшифровки за май\n" + HYP, "hyp:1: 'Расшифровки' is unlike the other ids"),
        ("Clip\tWords\nu1\tда\nu2\tда\nu3\tда\n", "hyp:1: 'Clip' is unlike the other ids"),
        ("u1,мама мыла\n", "add a header"),
        ('{"id": "u1"}\n', r"none of its columns \(id\) seems to hold the hypotheses"),
        ('[\n{"id": "u1", "text": "да"}\n]\n', "one object a line"),
        ('// mine\n{"id": "u1", "text": "да"}\n', "hyp:1: write JSON as one object a line"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(score, hyp, message):
    with pytest.raises(UserError, match=message):
        score(REF, hyp)


@pytest.mark.parametrize(
    ("text", "utterances"),
    [
        ("Test set\nu1\tда\nu2\tнет\nu3\tда\n", 3),
        ("u0\t\nu1\tда\nu2\tнет\nu3\tда\n", 4),
        ("silence\t\nu1\tда\nu2\tнет\nu3\tда\n", 4),
        ("intro кот спит\nu1\tда\nu2\tнет\nu3\tда\n", 4),
        ("intro\tда\nu1\tда\nu2\tнет\nu3\tда\n", 4),
        ("My clip 0\t\nMy clip 1\tда\nMy clip 2\tнет\nMy clip 3\tда\n", 4),
    ],
)
def test_a_title_is_no_reference_but_an_unusual_first_id_is(score, text, utterances):
    assert figures(score(text, text))["utterances"] == utterances


@pytest.mark.parametrize("text", ["Мама мыла раму вчера\n", "Ala ma kota\n5 psów szczeka\n"])
def test_a_first_word_is_not_taken_for_an_id(score, text):
    with pytest.raises(UserError, match="ref: its lines start with words"):
        score(text, text)


@pytest.mark.parametrize("text", ["anna мама мыла\n", "anna\tala ma\n", "a ala\nb ma\n"])
def test_an_id_may_be_all_letters_where_it_is_plainly_one(score, text):
    assert figures(score(text, text))["ref_words"] == 2


def test_a_mark_in_small_letters_leaves_capitals_readable(score):
    ref, hyp = "u1 JAN I MARIA [noise] MAJĄ 5 KM\n", "u1 jan i maria [noise] mają pięć kilometrów\n"
    assert figures(score(ref, hyp, options="--json --language pl"))["errors"] == 0


def test_a_digit_in_one_line_changes_no_name_in_another(score):
    ref, hyp = "u1 Z Jakubem w Zakopanem.\nu2 Mam 2 psy.\n", "u1 z jakubem w zakopanem\nu2 mam 2 psy\n"
    assert figures(score(ref, hyp, options="--json --language pl"))["errors"] == 0


@pytest.mark.parametrize("form", FORMS)
def test_a_pipe_scores_as_its_file(score, form):
    expected = figures(score(REF, FORMS[form]))
    with subprocess.Popen(["cat", "hyp"], stdout=subprocess.PIPE) as cat:
        piped = CliRunner().invoke(app, ["score", "--json", "ref", f"/dev/fd/{cat.stdout.fileno()}"])
    assert figures(piped) == expected


def test_an_id_is_not_guessed_between_folders(score):
    with pytest.raises(UserError, match="could be 'a/u1' or 'b/u1'"):
        score("a/u1 да\nb/u1 нет\n", "u1 да\n")
    with pytest.raises(UserError, match="no reference"):
        score("dev/u1 да\n", "test/u1 да\n")


@pytest.mark.parametrize(
    "name", ["digits_0", "anna-digits_0", "anna-mine_digits_0", "/x/corpus/digits/0.wav"]
)
def test_an_id_of_a_run_matches_the_corpus_s_own(score, name):
    assert figures(score("digits/0 ноль\n0 да\n", f"{name} ноль\n0 да\n"))["errors"] == 0
    assert figures(score(f"{name} ноль\n", "digits/0 ноль\n"))["errors"] == 0


def test_files_of_one_name_are_told_apart_by_their_folders(score):
    ref, hyp = (
        "".join(form.format(n) + f" {'а' * n}\n" for n in range(1, 30))
        for form in ("call{}/audio", "/x/call{}/audio.wav")
    )
    assert figures(score(ref, hyp))["errors"] == 0


@pytest.mark.parametrize("other", ["transcription", "whisper large", "Output"])
@pytest.mark.parametrize("form", ["csv", "json"])
def test_two_columns_of_text_are_never_guessed_between(score, other, form):
    table = (
        f"id,text,{other}\nu1,да,нет\n"
        if form == "csv"
        else json.dumps({"id": "u1", "text": "да", other: "нет"})
    )
    with pytest.raises(UserError, match=f"2 columns of text: text, {other}.*--hyp-column"):
        score("u1 да\n", table)
    with pytest.raises(UserError, match="--ref-column"):
        score(table, "u1 да\n")
    options = f"--json --ref-column text --hyp-column {other.replace(' ', '_')} --hyp2-column text"
    found = figures(score(table, table, table, options=options))
    assert (found["wer"], found["second"]["wer"]) == (100, 0)


@pytest.mark.parametrize(
    ("key", "value"),
    [("model", "нет нет"), ("output", ["нет"]), ("nbest", [{"text": "нет", "p": 1}])],
)
def test_a_text_is_seen_under_any_name_and_in_a_list(score, key, value):
    with pytest.raises(UserError, match=f"2 columns of text: text, {key}"):
        score("u1 да\n", json.dumps({"id": "u1", "text": "да", key: value}))


def test_a_text_s_own_segments_and_numbers_are_no_second_text(score):
    row = {"id": "u1", "text": "нет", "segments": [{"text": "нет"}], "scores": [0.5], "done": True}
    assert figures(score("u1 да\n", json.dumps(row)))["wer"] == 100


@pytest.mark.parametrize("header", ["sentence,predicted", "text,pred", "ref,hyp", "reference,text"])
def test_a_column_s_name_may_say_which_side_it_is(score, header):
    table = f"id,{header}\nu1,да да,нет да\n"
    assert figures(score("u1 да да\n", table))["wer"] == figures(score(table, "u1 нет да\n"))["wer"] == 50


@pytest.mark.parametrize(
    "table", ["id,text,mine\nu1,да,\n", "id,hyp,pred\nu1,да,да\n", "id,reference\nu1,да\n"]
)
def test_neither_a_silent_system_nor_a_lone_reference_column_scores_as_perfect(score, table):
    with pytest.raises(UserError, match="--hyp-column"):
        score("u1 да\n", table)


def test_marks_in_references_are_treated_as_in_a_run(score):
    ref = "u1 мама [noise] мыла (смех) раму !SIL\nu2 еще [гудок] два\nu3 <unk> да\nu4 [шум]\n"
    hyp = "u1 мама мыла раму\nu2 еще три\nu3 ну да\nu4 ой\n"
    result = score(ref, hyp)
    assert [figures(result)[key] for key in ("errors", "ref_words", "unscored")] == [1, 3, 2]
    assert "[гудок] in 'u2'" in result.stderr
    found = figures(score(ref, hyp, options="--json --noise-mark [гудок]"))
    assert [found[key] for key in ("errors", "ref_words", "unscored")] == [2, 5, 1]


def test_a_file_may_hold_other_sets_where_the_caller_names_them(tmp_path):
    (tmp_path / "hyp").write_text("t1.wav да\nd1.wav нет\n", encoding="utf-8")
    references = References(dict.fromkeys(["t1", "t2"], Written(["да"])))
    assert read_hypotheses(tmp_path / "hyp", references, others=["d1"]) == {"t1": ["да"]}


def test_a_missing_hypothesis_is_deleted_and_reported(score):
    result = score(REF, "u1 мама мыла раму\n")
    assert (figures(result)["deletions"], figures(result)["missing"]) == (4, 2)
    assert "no hypothesis for 2 of 3 utterances, such as 'u2'" in result.stderr


def test_digits_without_a_language_are_pointed_out(score):
    result = score(REF, FORMS["whisper"])
    assert figures(result)["errors"] == 3 and "--language" in result.stderr


def test_one_utterance_gives_valid_json_and_no_verdict(score):
    found = figures(score("u1 да\n", "u1 да\n", "u1 нет\n"))
    assert {found[key] for key in ("ci_low", "p_value", "p_t_test", "p_mapsswe", "verdict")} == {None}
    assert "too few sentences" in score("u1 да\n", "u1 да\n", "u1 нет\n", options="").stdout


def test_two_systems_are_tested_by_sentence_or_by_speaker(score, tmp_path):
    ref = "".join(f"u{n} раз два {'и' * n}\n" for n in range(1, 41))
    worse = "".join(f"u{n} {'раз' * (n % 4 > 0)} {'и' * n}\n" for n in range(1, 41))
    found = figures(score(ref, ref, worse))
    assert (found["errors"], found["second"]["errors"], found["verdict"]) == (0, 50, "better")
    assert max(found["p_value"], found["p_t_test"], found["p_mapsswe"]) < 1e-6
    assert score(ref, worse, ref, options="").stdout.endswith("hyp2 is better.\n")

    (tmp_path / "utt2spk").write_text("".join(f"u{n} s{n % 3}\n" for n in range(50)), encoding="utf-8")
    found = figures(score(ref, ref, worse, options="--json --utt2spk utt2spk --by speaker"))
    assert (found["speakers"], found["p_value"], found["verdict"]) == (3, 0.25, None)
    with pytest.raises(UserError, match="no speaker for 1 utterances, such as 'x'"):
        score(ref + "x да\n", ref, options="--utt2spk utt2spk")


@pytest.mark.parametrize("arguments", ["empty empty", "ref empty", "ref absent", "--by speaker ref ref"])
def test_a_users_mistake_ends_with_status_2(tmp_path, arguments):
    (tmp_path / "ref").write_text(REF, encoding="utf-8")
    (tmp_path / "empty").touch()
    command = [sys.executable, "-m", "morphgrid", "score", *arguments.split()]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert (result.returncode, result.stdout) == (2, "") and result.stderr.startswith("morphgrid: ")


@pytest.mark.parametrize("options", [[], ["--language", "ru"]])
def test_a_runs_own_files_give_its_figures(small, options):
    for row in small.rows.values():
        paths = [str(small.exp / row[side]) for side in ("ref", "hyp")]
        found = figures(CliRunner().invoke(app, ["score", "--json", *options, *paths]))
        assert all(f"{found[key]:.2f}" == row[key] for key in ("wer", "cer", "ci_low", "ci_high"))
        assert all(str(found[key]) == row[key] for key in ("errors", "ref_words"))

import json
import shlex
from pathlib import Path

import kenlm
import pytest
from typer.testing import CliRunner

from morphgrid.cli.lm import app
from morphgrid.errors import UserError
from morphgrid.ngram.arpa import read_arpa
from morphgrid.ngram.names import SMOOTHINGS


def lm(arguments):
    result = CliRunner().invoke(app, shlex.split(arguments), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "a": "мама мыла раму\nмама мыла пол\n",
        "b": "кот ел\nкот спал\n",
        "v": "мама\nпапа\n",
        "none": "",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")


def test_train_and_ppl_give_the_perplexity_of_srilm(shared):
    words = shlex.quote(str(shared / "reference" / "srilm" / "words"))
    assert lm(f"train --order 3 --smoothing kneser-ney {words}.train.txt lm.arpa.gz") == ""
    result = json.loads(lm(f"ppl --json lm.arpa.gz {words}.test.txt"))
    assert result["perplexity"] == pytest.approx(486.6208, rel=1e-5)
    assert result["log10prob"] == pytest.approx(-8249.675, rel=1e-6)
    assert result["oov"] == 914


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        ("", [6, 6, 5]),
        ("--smoothing witten-bell --cutoffs 1,1,2", [6, 6, 1]),
        ("--order 2 --vocabulary v", [4, 1]),
        ("--smoothing linear --held-out a", [6, 6, 5]),
    ],
)
def test_train_lists_what_its_options_ask_for(options, sizes):
    lm(f"train {options} a lm")
    assert read_arpa(Path("lm")).sizes == sizes


@pytest.mark.parametrize(
    ("early", "late"), [("--prune 1e-5", "--threshold 1e-5"), ("--size 9000", "--size 9000")]
)
def test_training_with_pruning_gives_the_perplexity_of_pruning_afterwards(shared, monkeypatch, early, late):
    words = shlex.quote(str(shared / "reference" / "srilm" / "words"))
    lm(f"train {words}.train.txt whole")
    lm(f"prune {late} whole late")
    monkeypatch.setattr("morphgrid.cli.lm._TOKENS_IN_MEMORY", 0)
    lm(f"train {early} {words}.train.txt early")
    whole, *pruned = (
        json.loads(lm(f"ppl --json {name} {words}.test.txt")) for name in ("whole", "late", "early")
    )
    assert pruned[0] == pytest.approx(pruned[1], rel=1e-4) != whole


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_with_unk_kenlm_gives_an_unknown_word_a_share_of_the_probability(smoothing):
    lm(f"train --unk --smoothing {smoothing} a lm")
    model = kenlm.Model("lm")
    shares = [10 ** model.score(word, eos=False) for word in ("кит", "пол", "мама", "мыла", "раму", "</s>")]
    assert 0.001 < shares[0] <= shares[1]
    assert sum(shares) == pytest.approx(1, abs=1e-4)


def test_unk_stands_for_the_tokens_outside_a_fixed_vocabulary():
    Path("masked").write_text("мама <unk> <unk>\nмама <unk> <unk>\n", encoding="utf-8")
    Path("v2").write_text("мама\nпапа\n<unk>\n", encoding="utf-8")
    lm("train --unk --vocabulary v a lm")
    lm("train --vocabulary v2 masked expected")
    assert Path("lm").read_text() == Path("expected").read_text()


def test_ppl_skips_unknown_words_and_scores_sentence_ends():
    lm("train --order 1 --smoothing additive --additive-constant 2 a lm")
    # p(</s>) = (2 + 2) / (8 + 2 * 5)
    assert lm("ppl lm b") == "perplexity\t4.5\nlog10prob\t-1.3064\noov\t4\nscored\t2\nsentences\t2\n"


def test_a_mixture_knows_both_texts_and_can_be_pruned():
    lm("train a a.lm")
    lm("train b b.lm")
    assert lm("mix --weights 0.25,0.75 a.lm b.lm both") == "a.lm\t0.250000\nb.lm\t0.750000\n"
    assert [json.loads(lm(f"ppl --json both {text}"))["oov"] for text in "ab"] == [0, 0]
    assert float(lm("mix --held-out a a.lm b.lm fitted").split()[1]) > 0.99
    lm("prune --size 12 both small")
    assert sum(read_arpa(Path("small")).sizes) == 12


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train missing lm", "missing: cannot be read"),
        ("train none lm", "empty"),
        ("train a b/lm", "cannot be written"),
        ("train --cutoffs 1;2 a lm", "such as 1,1,2"),
        ("train --held-out b a lm", "no effect on kneser-ney"),
        ("train --estimator srilm --smoothing linear a lm", "SRILM writes no"),
        ("ppl a b", "ARPA format"),
        ("mix a b lm", "either --held-out"),
        ("mix --weights 1 a lm", "two or more"),
        ("prune a lm", "--threshold, --size or both"),
    ],
)
def test_a_mistake_is_explained_and_leaves_no_file(arguments, message):
    before = set(Path().iterdir())
    with pytest.raises(UserError, match=message):
        lm(arguments)
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train a b", "b exists and is not an ARPA model"),
        ("train a a", "also an input"),
        ("train --vocabulary v a v", "also an input"),
        ("prune --size 9 a.arpa a.arpa", "also an input"),
        ("prune --size 9 a.arpa b", "not an ARPA model"),
        ("mix --held-out a a.arpa b.arpa b.arpa", "also an input"),
        ("mix --weights .5,.5 a.arpa b.arpa a", "not an ARPA model"),
        ("train none a.arpa", "empty"),
    ],
)
def test_a_text_or_an_input_is_never_overwritten_and_a_failure_keeps_the_old_model(arguments, message):
    lm("train a a.arpa")
    lm("train b b.arpa")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(UserError, match=message):
        lm(arguments)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("suffix", ["", ".gz", ".xz", ".bz2", ".zst"])
def test_a_model_replaces_an_older_one(suffix):
    lm(f"train a lm{suffix}")
    lm(f"train b lm{suffix}")
    assert "кот" in read_arpa(Path(f"lm{suffix}")).vocabulary


@pytest.mark.parametrize(
    "text",
    [
        "<s> кот ел </s>\n<s>\tкот спал\t</s> \n<s> </s>\n",
        "<S> кот ел </S>\n<S> кот спал </S>\n",
        "<s>кот ел</s><s>кот спал</s>\n",
        "кот ел </s>\n<s> <s> кот спал\n",
        "<s> кот ел </s> <s> кот спал </s>\n",
        "<s> кот ел </s> (a_1)\n<s> кот спал </s> (a_2)\n",
    ],
)
def test_sentence_marks_around_lines_are_not_words(text):
    Path("marked").write_text(text, encoding="utf-8")
    lm("train b b.arpa")
    lm("train marked marked.arpa")
    assert Path("marked.arpa").read_bytes() == Path("b.arpa").read_bytes()
    assert lm("ppl b.arpa marked") == lm("ppl b.arpa b")


@pytest.mark.parametrize("text", ['{"text": "кот ел"}\n', "1\tкот ел\n2\tкот спал\n"])
def test_a_text_with_ids_or_markup_is_not_taken_for_tokens(text):
    Path("raw").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match="morphgrid normalize"):
        lm("train raw lm")


@pytest.mark.parametrize(
    "text", ["1 2 3 4 5\n2 3 4 5 6\n3 1 1 1 1", "w1 w2\nw3 w1", "кот\tел\nкот\tспал", "1\t2\n2\t1"]
)
def test_tokens_may_be_numbers_and_be_parted_by_tabs(text):
    Path("raw").write_text(text, encoding="utf-8")
    lm("train raw lm")
    assert set(read_arpa(Path("lm")).vocabulary) == {*text.split(), "<s>", "</s>"}

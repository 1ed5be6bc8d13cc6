import io
import os
import re
import signal
import subprocess
import sys

import numpy as np
import pytest

from morphgrid.files import read_json, read_table
from morphgrid.matrices import read_matrices

BEST = "tri3.syllable.kn4"


def test_recognition_works(small):
    rows = small.rows
    assert len(rows) == 8
    assert float(rows[BEST, "test"]["wer"]) < 70
    assert float(rows[BEST, "test"]["cer"]) < 25
    assert "Chosen on dev: tri3.syllable" in small.first.stdout
    assert str(small.exp / "results.tsv") in small.first.stdout


def test_syllables_spell_words_that_the_text_lacks(small):
    assert (
        float(small.rows[BEST, "test"]["oov"]) < 20 < 30 < float(small.rows["tri3.word.kn3", "test"]["oov"])
    )


def test_figures_agree_with_one_another(small):
    for row in small.rows.values():
        assert 0 < float(row["oracle_wer"]) < float(row["wer"])
        assert float(row["ci_low"]) < float(row["wer"]) < float(row["ci_high"])
        assert float(row["wer"]) == pytest.approx(100 * int(row["errors"]) / int(row["ref_words"]), abs=0.005)
        assert float(row["rtf"]) > 0
        assert bool(row["ppl_word"]) == bool(row["bits_per_char"]) == (row["rescoring"] == "none")
    words = small.rows["tri3.word.kn3", "test"]
    assert words["swer"] == words["wer"]


def test_errors_are_those_that_sclite_counts(small, tmp_path):
    for row in small.rows.values():
        for side in ("ref", "hyp"):
            lines = [
                f"{' '.join(words)} ({name})\n" for name, words in read_table(small.exp / row[side]).items()
            ]
            (tmp_path / side).write_text("".join(lines), encoding="utf-8")
        command = "sclite -r ref trn -h hyp trn -i rm -e utf-8 -o rsum stdout"
        summary = subprocess.check_output(command.split(), cwd=tmp_path, encoding="utf-8")
        _, words, _, _, _, _, errors, _ = re.findall(r"\d+", re.search(r"\| Sum .*", summary)[0])
        assert (errors, words) == (row["errors"], row["ref_words"])


def test_the_test_set_gets_the_weights_of_dev(small):
    for cell, _ in small.rows:
        folder = small.exp / "rescore" / cell
        assert read_json(folder / "test/weights.json") == read_json(folder / "dev/weights.json")
        assert not (folder / "test/tuning.json").exists()


def test_likelihoods_are_kaldis(small):
    model = small.exp / "am/tri1/final.mdl"
    features = small.exp / "features/dev/split/1/feats.ark"
    first = subprocess.check_output(["subset-feats", "--n=1", f"ark:{features}", "ark:-"])
    deltas = subprocess.check_output(["add-deltas", "ark:-", "ark:-"], input=first)
    ours = subprocess.check_output(
        [sys.executable, "-m", "morphgrid.acoustics.likelihoods", model], input=deltas
    )
    kaldis = subprocess.check_output(["gmm-compute-likes", model, "ark:-", "ark:-"], input=deltas)
    ((_, a),), ((_, b),) = read_matrices(io.BytesIO(ours)), read_matrices(io.BytesIO(kaldis))
    np.testing.assert_allclose(a, b, rtol=1e-4)


def test_likelihoods_survive_being_suspended(small, tmp_path):
    features = small.exp / "features/dev/split/1/feats.ark"
    subprocess.run(["add-deltas", f"ark:{features}", f"ark:{tmp_path}/deltas"], check=True)
    command = [sys.executable, "-u", "-m", "morphgrid.acoustics.likelihoods", small.exp / "am/tri1/final.mdl"]
    with (
        (tmp_path / "deltas").open("rb") as deltas,
        subprocess.Popen(command, stdin=deltas, stdout=subprocess.PIPE) as process,
    ):
        start = process.stdout.read(10_000)
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        process.send_signal(signal.SIGCONT)
        names = [key for key, _ in read_matrices(io.BytesIO(start + process.stdout.read()))]
    assert names == list(read_table(small.exp / "data/dev/text"))


def test_an_unchanged_rerun_does_nothing(small):
    before = (small.exp / "results.tsv").read_bytes()
    assert small().stderr.count("up to date") == 11
    assert (small.exp / "results.tsv").read_bytes() == before


def test_a_changed_model_reruns_only_what_depends_on_it(small, tmp_path):
    run = small.copy(tmp_path / "copy")
    setting = ("--set", "lms.wb4.order=3")
    planned = run("--dry-run", *setting).stdout
    assert "lm/syllable/wb4: its settings changed: order" in planned
    assert all("wb4" in line or "report" in line for line in planned.splitlines()[:-1])
    assert "Stage 6 (language models) is out of date" in run("--stage", "9", *setting, status=2).stderr

    ran = re.findall(r"\d+/\d+: (\S+),", run("--stage", "6", *setting).stderr)
    assert set(ran) == set(re.findall(r"^stage \d+: (\S+):", planned, re.MULTILINE))
    assert run.rows["tri3.syllable.wb4", "test"]["order"] == "3"
    against_winner = dict.fromkeys(  # The changed cell was the winner.
        ["wer_difference", "difference_low", "difference_high", "p_bootstrap", "p_holm"]
    )
    assert run.rows[BEST, "test"] | against_winner == small.rows[BEST, "test"] | against_winner


def test_other_openblas_routines_make_the_acoustic_models_stale(small, monkeypatch):
    used = read_json(small.exp / "provenance.json")["versions"]["OPENBLAS_CORETYPE"]
    monkeypatch.setenv("OPENBLAS_CORETYPE", "Nehalem" if used != "Nehalem" else "Prescott")
    assert "am/mono: its code changed: OPENBLAS_CORETYPE" in small("--dry-run", "--stage", "4").stdout


def test_a_tasks_record_has_the_packages_that_its_steps_run(small):
    code = small.record("decode/tri3.word/test")["code"]
    assert code["package:numpy"] == np.__version__
    assert "module:acoustics/likelihoods.py" in code


def test_new_text_never_retrains_acoustics(small):
    planned = small("--dry-run", "--set", "text.transcripts=false").stdout
    assert "units/syllable" in planned
    assert not re.search(r"^stage [34]", planned, re.MULTILINE)


def test_a_later_stage_names_the_one_that_is_missing(recipe_run, tmp_path):
    run = recipe_run(tmp_path / "exp")
    assert "Stage 0 (fetch data) is missing" in run("--stage", "8", status=2).stderr
    assert not run.exp.exists()


@pytest.mark.full
@pytest.mark.parametrize("kind", ["graphemic", "supplied"])
def test_other_lexicons_recognise_too(small, tmp_path, kind):
    run = small.copy(tmp_path / "copy")
    options = ["--set", f"lexicon.kind={kind}"]
    if kind == "supplied":
        rows = (small.exp / "lexicon/text/all/lexicon.tsv").read_text(encoding="utf-8").splitlines()
        (tmp_path / "mine.txt").write_text("\n".join(rows[:-50]), encoding="utf-8")
        options += ["--set", "lexicon.path=mine.txt"]
    run(*options)
    assert run.rows[BEST, "test"]["hyp"]
    assert float(run.rows[BEST, "test"]["cer"]) < 30

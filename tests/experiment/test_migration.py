"""Folders of format 1 open whole, and nothing in them becomes current that was not."""

import multiprocessing
import os
import re
import shutil
import signal
import sys
from itertools import chain, count

import pytest

import morphgrid
from morphgrid.engine.digests import listing_digest
from morphgrid.errors import UserError
from morphgrid.experiment import migration
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.files import read_json, read_table, write_json, write_lines
from morphgrid.scoring.align import edit_counts

RELEASES = ["0.1.0", "0.2.0", "0.3.0"]
CELL = "tri.syllable.kn3"
STAGE_10 = re.compile("oracle|score|analysis|report")


@pytest.fixture(params=RELEASES)
def old(request, made_by):
    return made_by(request.param)


def snapshot(folder):
    """Permissions do not stop root, so this shows any write, even of the same bytes."""
    return {
        path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns, path.is_file() and path.read_bytes())
        for path in [folder, *folder.rglob("*")]
    }


def figures(run):
    columns = ("status", "errors", "wer", "cer", "oracle_wer", "ppl", "oov", "lm_weight", "rtf")
    return {
        key: ([row[column] for column in columns], (run.exp / row["hyp"]).read_bytes())
        for key, row in run.rows.items()
    }


def assert_transcribes_as_it_did(run, cell):
    """The recordings are new to the command, so its words may differ a little from the run's."""
    found = morphgrid.Experiment(run.exp).transcribe(run.recipe.parent.glob("corpus/test/*.wav"), cell)
    then = read_table(run.exp / run.rows[cell, "test"]["hyp"])
    before, now = " ".join(chain(*then.values())), " ".join(found[name] for name in sorted(found))
    assert edit_counts(before, now).errors < 0.3 * len(before)


def test_an_old_folder_is_used_with_no_byte_or_date_changed(old, recipe_run, tmp_path):
    before, experiment = snapshot(old.exp), morphgrid.Experiment(old.exp)
    assert list(morphgrid.load_results(old.exp).errors) == [int(row["errors"]) for row in old.rows.values()]
    assert sorted(experiment.cells) == [CELL, f"{CELL}.words"]
    assert_transcribes_as_it_did(old, f"{CELL}.words")
    best = experiment.nbest(CELL).query("rank == 1")
    assert list(map(str.split, best.words)) == list(
        read_table(old.exp / old.rows[CELL, "test"]["hyp"]).values()
    )

    assert experiment.export(tmp_path / "model") == CELL
    for exported, own in {
        "graph/HCLG.fst": "graph/tri.syllable/HCLG.fst",
        "lang/words.txt": "units/syllable/words.txt",
    }.items():
        assert (tmp_path / "model" / exported).read_bytes() == (old.exp / own).read_bytes()
    assert read_json(tmp_path / "model/export.json")["lm_weight"] == float(old.rows[CELL, "dev"]["lm_weight"])

    today = recipe_run(old.exp)
    today.recipe = old.recipe
    assert all(map(STAGE_10.match, today.stale("--stage", "10")))
    today.exp = tmp_path / "reusing"
    ran = today.ran(
        "--set",
        f"acoustic.reuse={old.exp}/am/tri",
        "--stop-stage",
        "4",
        "--set",
        "rescoring.words.dictionary=false",
    )
    assert [name for name in ran if name.startswith("am/")] == ["am/reused"]
    assert (today.exp / "am/reused/final.mdl").read_bytes() == (old.exp / "am/tri/final.mdl").read_bytes()
    assert snapshot(old.exp) == before


def assert_scored_again_alike(old, folder, *options):
    run = old.copy(folder)
    ran = run.ran("--stage", "10", *options)
    assert "report" in ran
    assert all(map(STAGE_10.match, ran))
    assert figures(run) == figures(old)
    assert (run.exp / ".morphgrid/format").read_bytes() == b"2\n"
    assert not (run.exp / migration.OLD_RECORDS).exists()
    return run


def test_stage_10_migrates_the_folder_and_gives_the_same_figures(old, tmp_path):
    run = assert_scored_again_alike(old, tmp_path / "exp")
    assert read_json(run.exp / "provenance.json")["morphgrid"] == f"{old.release}, {morphgrid.__version__}"
    assert_transcribes_as_it_did(run, CELL)
    # Without --stage, another release's work is not taken for this one's.
    assert run.stale()["data"].startswith("its code changed")


def test_a_task_that_was_stale_stays_so(old, tmp_path):
    changed = ("--set", "lms.kn3.smoothing=witten-bell")
    run = old.copy(tmp_path / "exp", old.checkout)
    assert run.ran(*changed, "--stage", "6", "--stop-stage", "6") == ["lm/syllable/kn3"]
    run = run.copy(tmp_path / "today")
    refusal = run(*changed, "--stage", "10", status=2).stderr
    assert f"rescore/{CELL}/dev, as its input changed: lm/syllable/kn3" in refusal
    assert (run.exp / ".morphgrid/format").read_bytes() == b"2\n"
    assert run(*changed, "--stage", "10", status=2).stderr == refusal


def test_results_that_were_out_of_date_stay_so(made_by, tmp_path):
    old = made_by("0.3.0")
    run = old.copy(tmp_path / "exp", old.checkout)
    run("--set", "rescoring.words.order=2", "--stage", "6", "--stop-stage", "6")
    for _ in ("in memory", "on disk"):
        with pytest.warns(UserWarning, match="out of date"):
            assert len(morphgrid.load_results(run.exp)) == 4
        with pytest.warns(UserWarning, match="out of date"):
            assert_transcribes_as_it_did(run, CELL)
        with pytest.warns(UserWarning), pytest.raises(UserError, match="replaced rescoring/words"):
            morphgrid.Experiment(run.exp).nbest(f"{CELL}.words")
        with ExperimentFolder(run.exp).locked():
            pass


def migrate(exp, calls=None):
    """Migrate, but die by kill -9 just before the last of so many calls that touch a file."""
    left = count(calls or 0, -1)

    def watch(_frame, event, function):
        touching = ("open", "write", "__exit__", "fsync", "mkdir", "unlink", "rmdir", "rename", "replace")
        if event == "c_call" and function.__name__ in touching and next(left) == 1:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(watch if calls else None)
    with ExperimentFolder(exp).locked():
        pass


def records(exp):
    folder = ExperimentFolder(exp)
    return {name: folder.record(name) for name in folder.digests()}


def test_a_migration_that_is_killed_at_any_point_can_be_repeated(made_by, tmp_path):
    shutil.copytree(made_by("0.2.0").exp / ".morphgrid", tmp_path / "old/.morphgrid")
    for path in (
        tmp_path / "old" / migration.OLD_RECORDS
    ).iterdir():  # A few records give every kind of point.
        if path.name not in ("data.json", "features"):
            (shutil.rmtree if path.is_dir() else os.unlink)(path)
    whole, formats = records(tmp_path / "old"), set()
    assert len(whole) == 4
    for calls in count(1):
        exp = shutil.copytree(tmp_path / "old", tmp_path / str(calls))
        process = multiprocessing.get_context("fork").Process(target=migrate, args=(exp, calls))
        process.start()
        process.join()
        if process.exitcode == 0:
            break
        assert process.exitcode == -signal.SIGKILL
        formats.add((exp / ".morphgrid/format").read_bytes())
        assert records(exp) == whole, calls
        migrate(exp)
        assert records(exp) == whole, calls
        assert not (exp / migration.OLD_RECORDS).exists()
    assert formats == {b"1\n", b"2\n"}


def test_of_two_equal_graphs_a_trial_keeps_the_candidates(made_by, tmp_path):
    """The graph of the chosen model equals a candidate's. Taken for it, the choice would rest on itself."""
    shutil.copytree(made_by("0.2.0").exp / ".morphgrid", tmp_path / ".morphgrid")
    graphs = tmp_path / migration.OLD_RECORDS / "graph"
    candidate = read_json(graphs / "tri.syllable.json")
    write_json(graphs / "tri_.json", candidate)
    write_json(graphs / "tri.syllable.of_a_chosen_lm.json", candidate | {"stage": 9})
    assert records(tmp_path)["decode/tri.syllable/dev"]["fields"]["graph"]["$task"] == "graph/tri.syllable"
    digest = listing_digest(candidate["files"])
    write_json(tmp_path / "outdated/digests.json", {"graph/tri.syllable": digest, "graph/tri_": digest})
    assert records(tmp_path)["decode/tri.syllable/dev"]["fields"]["graph"]["$task"] == "graph/tri.syllable"


def test_a_folder_of_a_newer_format_is_refused_and_left_alone(made_by, tmp_path):
    run = made_by("0.3.0").copy(tmp_path / "exp")
    write_lines(run.exp / ".morphgrid/format", ["3"])
    before = snapshot(run.exp)
    assert "made by a newer morphgrid" in run(status=2).stderr
    with pytest.raises(UserError, match="made by a newer morphgrid"):
        morphgrid.Experiment(run.exp).export(tmp_path / "model")
    assert snapshot(run.exp) == before


@pytest.mark.full
@pytest.mark.parametrize("release", RELEASES)
def test_every_job_of_a_release_is_migrated(made_by, release, tmp_path):
    # Only 0.3 gave a first pass of its own to a model that knows less than its unit's text.
    own_first_pass = ("--set", "lms.best.choose.order=[1, 3]") if release == "0.3.0" else ()
    runs = [
        ("stored_all", *own_first_pass),
        ("stored", "--set", f"acoustic.reuse={made_by(release).exp}/am/tri"),
        (
            "letters",
            "--set",
            "simulation={dev: 4, test: 4}",
            "--set",
            "text.sources.sayings.files=['**/ru/book']",
        ),
    ]
    jobs = set()
    for recipe, *options in runs:
        old = made_by(release, recipe, *options)
        jobs |= {
            read_json(path)["settings"]["job"] for path in (old.exp / migration.OLD_RECORDS).rglob("*.json")
        }
        for cell in morphgrid.Experiment(old.exp).cells if recipe != "letters" else ():
            assert_transcribes_as_it_did(old, cell)
        assert_scored_again_alike(old, tmp_path / recipe, *options)
    assert migration._CLASSES.keys() - jobs == (set() if own_first_pass else {"lms.reduced"})

"""A task is run again for what can change its files, and for nothing else."""

import os
from contextlib import chdir
from unittest.mock import patch

from morphgrid.engine.task import with_needs
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.experiment.recorded import recorded_task
from morphgrid.files import read_json, write_json
from morphgrid.pipeline.data.sources import Fetch


def test_training_does_not_depend_on_the_code_of_decoding(small):
    training, decoding = (small.record(name)["code"] for name in ("am/tri2", "decode/tri3.word/test"))
    assert "script:steps/train_lda_mllt.sh" in training
    for name in ("module:acoustics/likelihoods.py", "script:steps/decode.sh"):
        assert name in decoding
        assert name not in training


def test_transforms_that_come_out_the_same_force_no_decoding(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    run.forget("fmllr/tri3/test")
    assert run.ran() == ["fmllr/tri3/test"]


def test_an_edit_reaches_only_the_tasks_that_can_run_it(small, checkout, recipe_run):
    edits = {
        "acoustic/gmm.py": ('"""Triphones with LDA+MLLT."""', '"""Edited."""'),  # another class of the module
        "kinds.py": ("UNITS = {", 'UNITS = {\n    "whole": "morphgrid.pipeline.units.word:Word",'),
        "decoding/settings.py": ("class Decoding", "EDITED = True\n\n\nclass Decoding"),
        "rescoring/lists.py": ("+ 1e-6", "+ 2e-6"),  # a helper of MakeLists, and not of RankLists
    }
    for file, (old, new) in edits.items():
        path = checkout / "python/morphgrid/pipeline" / file
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")
    run = recipe_run(small.exp, checkout=checkout)
    changed = {name: why for name, why in run.stale().items() if not why.startswith("if ")}
    assert changed.keys() == {f"nbest/tri3.syllable.kn4/{subset}/lists" for subset in ("dev", "test")}
    assert all(why.startswith("its code changed") and "MakeLists" in why for why in changed.values())


def test_a_record_without_a_field_stands_for_the_fields_default(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    for name, field in {"lm/word/kn3": "write_arpa", "am/tri1": "minutes", "am/mono": "minutes"}.items():
        record = read_json(path := run.exp / f".morphgrid/records/{name}.json")
        del record["fields"][field]
        write_json(path, record)
    assert recorded_task(ExperimentFolder(run.exp), "lm/word/kn3").write_arpa is True
    stale = run.stale()
    assert stale["am/mono"] == "its settings changed: minutes"  # The recipe's value is not the default.
    assert "lm/word/kn3" not in stale


def test_a_task_needs_no_environment_variable_but_path(small, tmp_path):
    """The quickest task of each class, called by hand, writes the files that it wrote in the run."""
    tasks = with_needs([recorded_task(ExperimentFolder(small.exp), "score/_all")])
    tasks = [t for t in tasks if not isinstance(t, Fetch)]
    tasks.sort(key=lambda task: -small.record(task.name)["cpu_seconds"])
    assert tasks
    for kind, task in {type(task): task for task in tasks}.items():
        original, out = task.path, tmp_path / kind.__name__
        with chdir(small.exp), patch.dict(os.environ, {"PATH": os.environ["PATH"]}, clear=True):
            task.make(out)
        task.path = original
        for name in small.record(task.name)["files"]:
            assert (out / name).is_file(), task.name
            if name.endswith(("text", "words.txt", "lexicon.tsv", "hyp")):
                assert (out / name).read_bytes() == (original / name).read_bytes(), task.name

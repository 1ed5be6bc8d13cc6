"""Changes that must not pass unseen, and records that must not mislead."""

import json

import pytest
from pydantic import Field

from morphgrid.engine import code
from morphgrid.engine.digests import listing_digest
from morphgrid.engine.store import RECORDS, STATE, Store
from morphgrid.engine.task import Task
from morphgrid.errors import UserError
from morphgrid.experiment import migration, published
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.experiment.running import Run
from morphgrid.experiment.staleness import require
from morphgrid.files import write_json, write_lines
from morphgrid.pipeline.units.settings import Subword
from morphgrid.recipe.loading import find_recipe, load_recipe

MODULE = """
class Scoring:
    model: "Model | None"

class Model:
    weight = {model}

class Other:
    weight = {other}
"""


def files(content):
    return {"final.mdl": [1, 2, 3, content]}


@pytest.mark.parametrize(("model", "other", "same"), [(2, 1, False), (1, 2, True)])
def test_a_class_named_in_quotes_is_part_of_a_tasks_code(tmp_path, model, other, same):
    (before := tmp_path / "before.py").write_text(MODULE.format(model=1, other=1))
    (after := tmp_path / "after.py").write_text(MODULE.format(model=model, other=other))
    assert (code._class_digest(before, "Scoring") == code._class_digest(after, "Scoring")) is same


def test_a_second_run_in_one_process_sees_code_that_was_edited_since_the_first(tmp_path, monkeypatch):
    monkeypatch.setattr(code, "_PACKAGE", tmp_path)
    write_lines(tmp_path / "rules.py", ["before"])
    used = {"module:rules.py": code.version("module:rules.py")}
    write_lines(tmp_path / "rules.py", ["after"])
    Run("demo", [], tmp_path / "exp", tmp_path / "data", [0], "local", 1)
    assert code.changed(used) == ["rules.py"]


def test_emptying_a_units_list_changes_its_options():
    class Listed(Subword):
        endings: list[str] = Field(["ый"])

    usual, emptied = Listed(kind="listed").options, Listed(kind="listed", endings=[]).options
    assert (usual, emptied) == ({"endings": ["ый"]}, {"endings": []})


def test_a_sweep_over_kinds_finds_the_files_of_those_kinds(tmp_path):
    sweep = "{kind: word, sweep: {kind: [morpheme], morphs: [lists/mine.tsv]}}"
    write_lines(path := tmp_path / "recipe.yaml", ["extends: demo", f"units: {{own: {sweep}}}"])
    write_json(
        stored := tmp_path / "exp/recipe.json", load_recipe(path).model_dump(mode="json", exclude_unset=True)
    )
    units = load_recipe(find_recipe(str(stored), tmp_path)).study().units
    assert units["own-morpheme-mine"].morphs == tmp_path.resolve() / "lists/mine.tsv"


def test_a_reused_model_that_equals_its_source_is_not_migrated_as_its_own_input(tmp_path):
    record = {
        "settings": {"job": "reuse.reuse", "model": "input"},
        "inputs": {"model": listing_digest(files("a"))},
        "files": files("a"),
    }
    write_json(tmp_path / migration.OLD_RECORDS / "am/reused.json", record)
    assert "$task" not in migration.records(tmp_path)["am/reused"]["fields"]["model"]


def test_outdated_results_do_not_rest_on_a_folder_that_was_made_after_them(tmp_path):
    write_lines(tmp_path / STATE / "format", ["2"])
    write_json(tmp_path / RECORDS / "lm/word/old.json", {"files": files("a")})
    write_lines(tmp_path / "outdated/digests.json", [json.dumps(ExperimentFolder(tmp_path).digests())])
    write_json(tmp_path / RECORDS / "lm/word/new.json", {"files": files("b")})
    assert published.replaced_tasks(ExperimentFolder(tmp_path)) == {"lm/word/new"}


class Estimate(Task):
    stage = 6


def made_by_releases(root, stages):
    tasks = []
    for release, stage in stages.items():
        tasks.append(task := Estimate())
        task.name = f"lm/{release}"
        (root / task.name).mkdir(parents=True)
        made = {"release": release, "stage": stage, "code": {"module:lms.py": release}, "files": {}}
        write_json(root / RECORDS / f"{task.name}.json", Store(root).key(task) | made)
    return Store(root), tasks


def test_a_probe_that_was_made_with_the_acoustic_models_may_be_older_than_the_language_models(tmp_path):
    store, tasks = made_by_releases(tmp_path / "probe", {"0.2.0": 4, "0.3.0": 6})
    require(store, tasks)
    assert list(store.current) == tasks
    with pytest.raises(UserError, match="another version"):
        require(*made_by_releases(tmp_path / "cells", {"0.2.0": 6, "0.3.0": 6}))

"""Each file of releases/ holds a folder's recipe.json and its tasks' settings, as that release wrote them."""

import json
from pathlib import Path

import pytest

from morphgrid.files import read_json, write_json
from morphgrid.grid.experiment import Experiment
from morphgrid.grid.plan.results import plan_tasks
from morphgrid.grid.recipe.loading import load_recipe


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("releases").iterdir()), ids=lambda p: p.stem)
def test_a_released_folder_needs_no_stage_before_the_report_again(path, tmp_path):
    stored, experiment = read_json(path), Experiment(tmp_path / "exp")
    write_json(tmp_path / "recipe.json", stored["recipe"])
    tasks = plan_tasks(load_recipe(tmp_path / "recipe.json"), (tmp_path,))
    planned = {task.name: experiment.key(task)["settings"] for task in tasks if task.stage < 10}
    assert json.loads(json.dumps(planned)) == stored["tasks"]

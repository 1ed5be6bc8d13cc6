"""Stage 10, whose last task needs all the others."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from morphgrid.grid.plan import acoustic, cells, data, passes, tagging, units
from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.recipe.grid import Cell
from morphgrid.grid.recipe.models import Rescoring
from morphgrid.grid.recipe.schema import Recipe
from morphgrid.grid.task import Task, with_needs

REPORT = "report"


def plan_tasks(recipe: Recipe, data_folders: tuple[Path, ...]) -> list[Task]:
    """Every task of the recipe, each after its inputs."""
    plan = Planner(recipe, data_folders)
    rows = [_row(plan, _labels(recipe, cell), partial(_cell, cell)) for cell in recipe.cells]
    for name in recipe.combinations:
        for am in recipe.combined(name):
            labels = {
                "cell": f"{am}.combination.{name}",
                "acoustic_model": am,
                "unit": "combination",
                "lm": name,
            }
            rows.append(_row(plan, labels | {"rescoring": "none"}, partial(_combination, am, name)))
    arguments = {
        "cells": rows,
        "tables": {
            name: table.model_dump(exclude={"across"}) | {"rows": table.systems}
            for name, table in recipe.tables.items()
        },
        "analyses": tagging.analyses(plan.folds[0]),
        "seed": recipe.seed,
    }
    trained = recipe.acoustic.trained if recipe.acoustic else ()
    models = [acoustic.model(fold, name).task for fold in plan.folds for name in trained]
    return with_needs([*filter(None, models), Task(REPORT, 10, "report.write", arguments, tolerant=True)])


def _row(
    plan: Planner, labels: dict[str, str], part: Callable[[Planner, str], dict[str, Any]]
) -> dict[str, Any]:
    scores = {}
    for subset in plan.sets:
        folds = {fold.fold: part(fold, subset) | {"data": data.speech(fold)} for fold in plan.folds}
        name = f"score/{labels['cell']}/{subset}"
        scores[subset] = plan.task(
            name, 10, "scoring.score", folds=folds, subset=subset, seed=plan.recipe.seed
        )
    return {"labels": labels, "scores": scores}


def _labels(recipe: Recipe, cell: Cell) -> dict[str, str]:
    kind = recipe.all_units[cell.unit].kind
    return {
        "cell": cell.name,
        "acoustic_model": cell.am,
        "unit": cell.unit if cell.unit.startswith(kind) else f"{kind}-{cell.unit}",
        "lm": cell.lm,
        "rescoring": "+".join(_kind(recipe.all_rescoring[name]) for name in cell.rescoring) or "none",
    }


def _kind(settings: Rescoring) -> str:
    initials = "".join(name[0] for name in ("gender", "number", "case") if name in settings.categories)
    return f"pos-{initials}" if settings.kind == "pos" and initials else settings.kind


def _combination(am: str, name: str, plan: Planner, subset: str) -> dict[str, Any]:
    return {"hypotheses": cells.combination(plan, am, name, subset), "system": None}


def _cell(cell: Cell, plan: Planner, subset: str) -> dict[str, Any]:
    inventory, speech = units.inventory(plan, cell.unit), data.speech(plan)
    if cell.rescoring:
        name, job = cells.lists_name(plan, cell), "oracle.of_lists"
        choices = {"lists": cells.lists(plan, cell, subset)}
    else:
        name, job = f"{cell.am}.{cell.unit}", "oracle.of_lattices"
        lattices = passes.first(plan, acoustic.model(plan, cell.am), cell.unit, subset)
        choices = {"inventory": inventory, "lattices": lattices}
    system = {
        "inventory": inventory,
        "reference": units.reference(plan, cell.unit),
        "lm": cells.language_model(plan, cell),
        "oracle": plan.task(f"oracle/{name}/{subset}", 10, job, data=speech, subset=subset, **choices),
        "word_probabilities": not cell.rescoring,
        "alpha": [plan.recipe.all_rescoring[name].kind for name in cell.rescoring] == ["pos"],
    }
    return {"hypotheses": cells.hypotheses(plan, cell, subset), "system": system}

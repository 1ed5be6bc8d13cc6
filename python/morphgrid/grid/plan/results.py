"""Stage 10, whose last task needs all the others."""

from pathlib import Path

from morphgrid.grid.plan import acoustic, cells, data, passes, units
from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.recipe.grid import Cell
from morphgrid.grid.recipe.models import Rescoring
from morphgrid.grid.recipe.schema import Recipe
from morphgrid.grid.task import Task, with_needs

REPORT = "report"


def plan_tasks(recipe: Recipe, data_folders: tuple[Path, ...]) -> list[Task]:
    """Every task of the recipe, each after its inputs."""
    plan = Planner(recipe, data_folders)
    scores = {
        cell.name: {subset: _cell_score(plan, cell, subset) for subset in plan.sets} for cell in recipe.cells
    }
    labels = {cell.name: _labels(recipe, cell) for cell in recipe.cells}
    for name in recipe.combinations:
        for am in recipe.combined(name):
            cell = f"{am}.combination.{name}"
            scores[cell] = {s: _score(plan, cell, s, cells.combination(plan, am, name, s)) for s in plan.sets}
            labels[cell] = {"acoustic_model": am, "unit": "combination", "lm": name, "rescoring": "none"}
    # Lists, since the order of cells and rows is a setting too.
    arguments = {
        "cells": [{"labels": {"cell": cell, **labels[cell]}, "scores": scores[cell]} for cell in scores],
        "tables": {
            name: {"title": table.title, "rows": list(table.rows.items()), "columns": table.columns}
            for name, table in recipe.tables.items()
        },
        "data": data.speech(plan),
        "seed": recipe.seed,
    }
    models = [acoustic.model(plan, name).task for name in recipe.acoustic.models]
    return with_needs([*models, Task(REPORT, 10, "report.write", arguments, tolerant=True)])


def _labels(recipe: Recipe, cell: Cell) -> dict[str, str]:
    kind = recipe.all_units[cell.unit].kind
    return {
        "acoustic_model": cell.am,
        "unit": cell.unit if cell.unit.startswith(kind) else f"{kind}-{cell.unit}",
        "lm": cell.lm,
        "rescoring": "+".join(_rescoring_label(recipe.all_rescoring[name]) for name in cell.rescoring)
        or "none",
    }


def _rescoring_label(settings: Rescoring) -> str:
    initials = "".join(name[0] for name in ("gender", "number", "case") if name in settings.categories)
    return f"pos-{initials}" if settings.kind == "pos" and initials else settings.kind


def _cell_score(plan: Planner, cell: Cell, subset: str) -> Task:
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
        "oracle": plan.task(
            f"oracle/{name}/{subset}", 10, job, 1, False, data=speech, subset=subset, **choices
        ),
        "word_probabilities": not cell.rescoring,
    }
    return _score(plan, cell.name, subset, cells.hypotheses(plan, cell, subset), system)


def _score(plan: Planner, cell: str, subset: str, hypotheses: Task, system: object = None) -> Task:
    return plan.task(
        f"score/{cell}/{subset}",
        10,
        "scoring.score",
        hypotheses=hypotheses,
        system=system,
        data=data.speech(plan),
        subset=subset,
        seed=plan.recipe.seed,
    )

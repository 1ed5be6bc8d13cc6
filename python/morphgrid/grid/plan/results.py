"""Stage 10, whose last task needs all the others."""

from pathlib import Path
from typing import Any

from morphgrid.grid.plan import acoustic, data, decoding, lms
from morphgrid.grid.plan.cells import Cell
from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.recipe.schema import Recipe
from morphgrid.grid.task import Task, with_needs

REPORT = "report"


def plan_tasks(recipe: Recipe, data_folders: tuple[Path, ...]) -> list[Task]:
    """Every task of the recipe, each after its inputs."""
    plan = Planner(recipe, data_folders)
    cells = {cell.name: {subset: score(plan, cell, subset) for subset in plan.sets} for cell in plan.cells}
    arguments = {"cells": cells, "labels": {cell.name: labels(plan, cell) for cell in plan.cells}}
    report = Task(REPORT, 10, "report.write", arguments | {"data": data.speech(plan)}, tolerant=True)
    models = [acoustic.model(plan, name) for name in recipe.acoustic.models]
    return with_needs([*models, report])


def labels(plan: Planner, cell: Cell) -> dict[str, Any]:
    kind = plan.recipe.units[cell.unit].kind
    rescoring = "none"
    if cell.rescoring:
        categories = plan.recipe.rescoring[cell.rescoring].categories
        initials = "".join(name[0] for name in ("gender", "number", "case") if name in categories)
        rescoring = f"pos-{initials}" if initials else "pos"
    return {
        "acoustic_model": cell.am,
        "unit": cell.unit if cell.unit.startswith(kind) else f"{kind}-{cell.unit}",
        "lm": cell.lm,
        "rescoring": rescoring,
    }


def score(plan: Planner, cell: Cell, subset: str) -> Task:
    inventory = lms.inventory(plan, cell.unit)
    if cell.rescoring:
        name, job, choices = cell.base.name, "of_lists", decoding.nbest(plan, cell.base, subset)
    else:
        name, job = f"{cell.am}.{cell.unit}", "of_lattices"
        choices = decoding.lattices(plan, cell.am, cell.unit, subset)
    oracle = plan.task(
        f"oracle/{name}/{subset}",
        10,
        f"oracle.{job}",
        cost=2,
        inventory=inventory,
        choices=choices,
        data=data.speech(plan),
        subset=subset,
    )
    return plan.task(
        f"score/{cell.name}/{subset}",
        10,
        "scoring.score",
        hypotheses=decoding.hypotheses(plan, cell, subset),
        inventory=inventory,
        reference=lms.reference(plan, cell.unit),
        lm=lms.model(plan, cell.unit, cell.lm),
        oracle=oracle,
        data=data.speech(plan),
        subset=subset,
        word_probabilities=not cell.rescoring,
        seed=plan.recipe.seed,
    )

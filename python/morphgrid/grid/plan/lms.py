"""Stages 5 and 6: unit inventories and language models."""

from morphgrid.grid.plan import data
from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.recipe.models import FirstPass, Unit
from morphgrid.grid.task import Task

PROBE = "_probe"
"""The inventory that decodes where no cell is meant: to find a speaker's transform. Having one of its
own keeps every cell independent of which others are in the grid."""


def unit_settings(plan: Planner, unit: str) -> Unit:
    if unit == PROBE:
        return Unit(kind="sentencepiece", first_pass=FirstPass(prune=1e-5))
    return plan.recipe.units[unit]


def inventory(plan: Planner, unit: str) -> Task:
    return plan.task(
        f"units/{unit}",
        5,
        "units.build",
        cost=5,
        phones=data.phones(plan),
        text=data.text(plan),
        lexicon=data.text_lexicon(plan),
        seed=plan.recipe.seed,
        **unit_settings(plan, unit).model_dump(exclude={"first_pass"}),
    )


def reference(plan: Planner, unit: str) -> Task:
    return plan.task(
        f"reference/{unit}",
        5,
        "units.segment_references",
        cost=2,
        phones=data.phones(plan),
        inventory=inventory(plan, unit),
        data=data.speech(plan),
        sets=plan.sets,
    )


def counts(plan: Planner, unit: str) -> Task:
    """Counted once, at the highest order that any of the unit's models has."""
    orders = [plan.recipe.lms[cell.lm].order for cell in plan.cells if cell.unit == unit]
    return plan.task(
        f"counts/{unit}/all",
        6,
        "lms.count",
        phones=data.phones(plan),
        inventory=inventory(plan, unit),
        text=data.text(plan),
        order=max([unit_settings(plan, unit).first_pass.order, *orders]),
    )


def first_pass(plan: Planner, unit: str) -> Task:
    settings = unit_settings(plan, unit).first_pass.model_dump()
    return plan.task(
        f"lm/{unit}/_first_pass",
        6,
        "lms.estimate",
        counts=counts(plan, unit),
        smoothing="kneser-ney",
        **settings,
    )


def model(plan: Planner, unit: str, lm: str) -> Task:
    settings = plan.recipe.lms[lm].model_dump()
    return plan.task(f"lm/{unit}/{lm}", 6, "lms.estimate", cost=2, counts=counts(plan, unit), **settings)


def tag_model(plan: Planner, name: str) -> Task:
    tags = plan.task(
        "tags/all", 6, "tags.tag_text", cost=20, language=plan.recipe.language, text=data.text(plan)
    )
    settings = plan.recipe.rescoring[name].model_dump(exclude={"kind"})
    return plan.task(f"rescoring/{name}", 6, "tags.estimate", tags=tags, **settings)

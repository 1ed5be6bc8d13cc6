"""Stages 7 to 9: graphs, the first pass, and rescoring with weights that dev chose."""

from morphgrid.grid.plan import acoustic, data, lms
from morphgrid.grid.plan.cells import Cell
from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.task import Task


def graph(plan: Planner, am: str, unit: str) -> Task:
    return plan.task(
        f"graph/{am}.{unit}",
        7,
        "decoding.graph",
        cost=8,
        inventory=lms.inventory(plan, unit),
        lm=lms.first_pass(plan, unit),
        model=acoustic.model(plan, am),
    )


def transforms(plan: Planner, am: str, subset: str) -> Task | None:
    if plan.recipe.acoustic.models[am].kind != "sat":
        return None
    return plan.task(
        f"fmllr/{am}/{subset}",
        8,
        "decoding.transforms",
        cost=15,
        sharded=True,
        graph=graph(plan, am, lms.PROBE),
        model=acoustic.model(plan, am),
        features=acoustic.features(plan, subset),
    )


def lattices(plan: Planner, am: str, unit: str, subset: str) -> Task:
    return plan.task(
        f"decode/{am}.{unit}/{subset}",
        8,
        "decoding.decode",
        cost=10 if subset == "dev" else 20,
        sharded=True,
        graph=graph(plan, am, unit),
        model=acoustic.model(plan, am),
        features=acoustic.features(plan, subset),
        transforms=transforms(plan, am, subset),
        **plan.recipe.decoding.model_dump(include={"lm_weight", "beam", "lattice_beam", "max_active"}),
    )


def hypotheses(plan: Planner, cell: Cell, subset: str) -> Task:
    """Dev is tuned against its reference. Any other set gets dev's weights, and never sees its own."""
    name = f"rescore/{cell.name}/{subset}"
    tuning = {"data": data.speech(plan)} if subset == "dev" else {"dev": hypotheses(plan, cell, "dev")}
    if cell.rescoring:
        return plan.task(
            name,
            9,
            "nbest.choose",
            inventory=lms.inventory(plan, cell.unit),
            lists=nbest(plan, cell.base, subset),
            scores={cell.rescoring: tag_scores(plan, cell, subset)},
            tuning=tuning,
        )
    return plan.task(
        name,
        9,
        "lattices.rescore",
        cost=4,
        inventory=lms.inventory(plan, cell.unit),
        lattices=lattices(plan, cell.am, cell.unit, subset),
        lm=lms.model(plan, cell.unit, cell.lm),
        tuning=tuning,
        **plan.recipe.decoding.model_dump(include={"lm_weight", "lattice_beam", "histories"}),
    )


def nbest(plan: Planner, cell: Cell, subset: str) -> Task:
    return plan.task(
        f"nbest/{cell.name}/{subset}/lists",
        9,
        "nbest.extract",
        inventory=lms.inventory(plan, cell.unit),
        rescored=hypotheses(plan, cell, subset),
        size=plan.recipe.decoding.nbest,
    )


def tag_scores(plan: Planner, cell: Cell, subset: str) -> Task:
    folder = f"nbest/{cell.base.name}/{subset}"
    lists = nbest(plan, cell.base, subset)
    tags = plan.task(
        f"{folder}/tags", 9, "tags.tag_lists", cost=8, language=plan.recipe.language, lists=lists
    )
    model = lms.tag_model(plan, cell.rescoring)
    return plan.task(f"{folder}/scores/{cell.rescoring}", 9, "tags.score", tags=tags, model=model)

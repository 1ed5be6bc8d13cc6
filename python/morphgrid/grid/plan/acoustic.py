"""Stages 3 and 4: features and acoustic models."""

from morphgrid.grid.plan import data
from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.recipe.acoustic import STEP_OPTIONS
from morphgrid.grid.task import Task


def features(plan: Planner, subset: str) -> Task:
    return plan.task(
        f"features/{subset}",
        3,
        "acoustic.features",
        cost=4 if subset == "train" else 1,
        sharded=True,
        data=data.speech(plan),
        subset=subset,
        **plan.recipe.features.model_dump(),
    )


def model(plan: Planner, name: str) -> Task:
    models = plan.recipe.acoustic.models
    settings, earlier = models[name], list(models)[: list(models).index(name)]
    return plan.task(
        f"am/{name}",
        4,
        "acoustic.train",
        cost=30,
        sharded=True,
        kind=settings.kind,
        features=features(plan, "train"),
        lang=data.training_lang(plan),
        previous=None if settings.kind == "mono" else model(plan, earlier[-1]),
        **{key: getattr(settings, key) for key, kinds in STEP_OPTIONS.items() if settings.kind in kinds},
    )

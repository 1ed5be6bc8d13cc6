"""Stages 6 and 9: the models that rank N-best lists anew, and their scores."""

from morphgrid.grid.plan import data, tagging
from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.task import Task
from morphgrid.languages import load_language


def vocabulary(plan: Planner, name: str) -> Task:
    settings = plan.recipe.all_rescoring[name]
    listed = settings.dictionary and load_language(plan.recipe.language).lists_word_forms
    return plan.task(
        f"rescoring/{name}",
        6,
        "vocabulary.estimate",
        3,
        text=data.text(plan, settings.text),
        dictionary=data.dictionary(plan) if listed else None,
        order=settings.order,
        smoothing=settings.smoothing or "kneser-ney",
    )


def scores(plan: Planner, name: str, lists: Task, folder: str) -> Task:
    """`folder` holds what is worked out about these lists."""
    settings, language = plan.recipe.all_rescoring[name], plan.recipe.language
    if settings.kind == "grammar":
        return plan.task(f"{folder}/grammar", 9, "grammar.score", 5, language=language, lists=lists)
    options = {
        "tags": tagging.tags(plan, settings.text),
        "categories": settings.categories,
        "order": settings.order,
        "smoothing": settings.smoothing or "witten-bell",
    }
    if settings.kind == "class":
        model = plan.task(
            f"rescoring/{name}", 6, "classes.estimate", 5, text=data.text(plan, settings.text), **options
        )
        weight = plan.task(
            f"interpolation/{name}", 6, "classes.interpolate", model=model, data=data.speech(plan)
        )
        return plan.task(
            f"{folder}/scores/{name}", 9, "classes.score", 3, lists=lists, model=model, weight=weight
        )
    model = plan.task(f"rescoring/{name}", 6, "pos.estimate", **options)
    tags = plan.task(
        f"{folder}/tags", 9, "tags.tag_lists", 4, language=language, tagger=tagging.tagger(plan), lists=lists
    )
    return plan.task(f"{folder}/scores/{name}", 9, "pos.score", tags=tags, model=model)

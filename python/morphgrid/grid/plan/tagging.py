"""Taggers, tagged texts, and the tables about them."""

from functools import cache

from morphgrid.grid.plan import data
from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.task import Task


@cache
def corpus(plan: Planner, name: str) -> Task:
    recipe = plan.recipe
    settings = recipe.tagging.corpora[name]
    return plan.whole.task(
        f"tagged/{name}",
        1,
        "tags.corpus",
        2,
        language=recipe.language,
        location=data.files(plan, settings),
        held_out=list(map(data.speech, plan.whole.folds)),
        words=corpus(plan, settings.words) if isinstance(settings.words, str) else settings.words,
        seed=recipe.seed,
        **settings.model_dump(mode="json", exclude={"dataset", "path", "words"}),
    )


def tagger(plan: Planner) -> Task | None:
    settings = plan.recipe.tagging.tagger
    if settings.kind == "builtin":
        return None
    corpora = [corpus(plan, name) for name in settings.train]
    options = settings.model_dump(exclude={"train", "test"})
    return plan.task("tagger", 6, "tags.train", 30, language=plan.recipe.language, corpora=corpora, **options)


def tags(plan: Planner, name: str) -> Task:
    """A tagged corpus's own tags, or the tagger's for a text."""
    if name in plan.recipe.tagging.corpora:
        return corpus(plan, name)
    language, text = plan.recipe.language, data.text(plan, name)
    return plan.task(
        f"tags/{name}", 6, "tags.tag_text", 10, language=language, tagger=tagger(plan), text=text
    )


def analyses(plan: Planner) -> dict[str, Task]:
    recipe, settings = plan.recipe, plan.recipe.tagging.tagger
    found = {
        name: plan.task(
            f"analysis/corpora/{name}",
            10,
            "analyses.compare",
            5,
            speech=tags(plan, pair.speech),
            text=tags(plan, pair.text),
            sides=f"S is {pair.speech} and T is {pair.text}.",
            seed=recipe.seed,
        )
        for name, pair in recipe.tagging.comparisons.items()
    }
    if settings.test:
        corpora = {key: [corpus(plan, name) for name in getattr(settings, key)] for key in ("train", "test")}
        found["tagger"] = plan.task(
            "analysis/tagger",
            10,
            "analyses.evaluate",
            30,
            language=recipe.language,
            tagger=tagger(plan),
            **corpora,
        )
    return found

"""Stages 0 to 2: data sets, speech, text and pronunciations."""

from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.recipe.data import Located
from morphgrid.grid.task import DataSet, Source, Task


def files(plan: Planner, located: Located) -> dict[str, Task | Source]:
    """The argument from which `jobs.sources.root` finds a corpus's files."""
    if located.dataset is None:
        assert located.path
        return {"path": Source(located.path)}
    folders = DataSet(located.dataset, plan.data_folders)
    name = f"sources/{located.dataset}"
    return {"dataset": plan.task(name, 0, "sources.fetch", cost=10, name=located.dataset, folders=folders)}


def speech(plan: Planner) -> Task:
    recipe = plan.recipe
    corpora = {
        name: corpus.model_dump(exclude={"dataset", "path"}) | {"files": files(plan, corpus)}
        for name, corpus in recipe.speech.corpora.items()
    }
    return plan.task(
        "data",
        1,
        "speech.prepare",
        cost=3,
        language=recipe.language,
        corpora=corpora,
        sample_rate=recipe.features.sample_rate,
        most_left_out=recipe.speech.most_left_out,
    )


def text(plan: Planner) -> Task:
    recipe = plan.recipe
    sources = {
        name: plan.task(
            f"normalized/{name}",
            1,
            "text.normalize",
            cost=3,
            language=recipe.language,
            location=files(plan, source),
            **source.model_dump(exclude={"dataset", "path"}),
        )
        for name, source in recipe.text.sources.items()
    }
    return plan.task(
        "text/all",
        1,
        "text.select",
        cost=2,
        language=recipe.language,
        sources=sources,
        data=speech(plan),
        transcripts=recipe.text.transcripts,
    )


def phones(plan: Planner) -> Task:
    lexicon = plan.recipe.lexicon
    path = Source(lexicon.path) if lexicon.path else None
    return plan.task(
        "lexicon/phones", 2, "lexicon.phones", language=plan.recipe.language, kind=lexicon.kind, path=path
    )


def training_lang(plan: Planner) -> Task:
    return plan.task(
        "lexicon/train", 2, "lexicon.training_lang", cost=3, phones=phones(plan), data=speech(plan)
    )


def text_lexicon(plan: Planner) -> Task:
    return plan.task("lexicon/text/all", 2, "lexicon.of_text", cost=4, phones=phones(plan), text=text(plan))

"""Stages 0 to 3: data sets, speech, text, pronunciations and features."""

from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.recipe.data import TRANSCRIPTS, Selection
from morphgrid.grid.recipe.fields import Located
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


def _normalized(plan: Planner, name: str) -> Task:
    source = plan.recipe.text.sources[name]
    return plan.task(
        f"normalized/{name}",
        1,
        "text.normalize",
        cost=3,
        language=plan.recipe.language,
        location=files(plan, source),
        **source.model_dump(exclude={"dataset", "path"}),
    )


def text(plan: Planner, name: str) -> Task:
    only_transcripts = Selection.model_construct(sources=[], transcripts=True)
    selection = only_transcripts if name == TRANSCRIPTS else plan.recipe.text.all_selections[name]
    return plan.task(
        f"text/{name}",
        1,
        "text.select",
        cost=2,
        language=plan.recipe.language,
        sources={source: _normalized(plan, source) for source in selection.sources},
        data=speech(plan),
        transcripts=selection.transcripts,
        words=text(plan, selection.words) if isinstance(selection.words, str) else selection.words,
        seed=plan.recipe.seed,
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


def text_lexicon(plan: Planner, name: str) -> Task:
    return plan.task(
        f"lexicon/text/{name}", 2, "lexicon.of_text", cost=4, phones=phones(plan), text=text(plan, name)
    )


def dictionary(plan: Planner) -> Task:
    return plan.task("dictionary/words", 2, "dictionary.words", cost=5, language=plan.recipe.language)


def dictionary_lexicon(plan: Planner) -> Task:
    return plan.task(
        "dictionary/lexicon", 2, "dictionary.pronounce", cost=60, phones=phones(plan), words=dictionary(plan)
    )


def features(plan: Planner, subset: str) -> Task:
    return plan.task(
        f"features/{subset}",
        3,
        "acoustic.features",
        cost=4 if subset == "train" else 1,
        sharded=True,
        data=speech(plan),
        subset=subset,
        **plan.recipe.features.model_dump(),
    )

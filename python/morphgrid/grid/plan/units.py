"""Stage 5: unit inventories."""

from functools import cache

from morphgrid.grid.plan import data
from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.recipe.data import TRANSCRIPTS
from morphgrid.grid.recipe.models import FirstPass, Unit
from morphgrid.grid.task import Source, Task

PROBE = "_probe"
"""The inventory that decodes where no cell is meant: to choose a model's size, or find a speaker's
transform. It knows the training transcripts alone, so neither depends on the LM text or on the grid."""
_PROBE = Unit(kind="sentencepiece", size=500, first_pass=FirstPass(prune=3e-5)).model_copy(
    update={"text": TRANSCRIPTS}
)
_CUTTING = ("kind", "text", "size", "keep_whole", "prefixes", "morphs", "dictionary", "words")


def settings(plan: Planner, unit: str) -> Unit:
    return _PROBE if unit == PROBE else plan.recipe.all_units[unit]


def stage(unit: str, usual: int) -> int:
    """The probe belongs to the acoustic models."""
    return 4 if unit == PROBE else usual


def pieces(plan: Planner, unit: str) -> Task:
    """Shared by the units that differ only in their marks, and named for the first of them."""
    own = settings(plan, unit)
    alike = (
        name
        for name, other in plan.recipe.all_units.items()
        if all(getattr(other, k) == getattr(own, k) for k in _CUTTING)
    )
    return plan.task(
        f"pieces/{next(alike, unit)}",
        stage(unit, 5),
        "pieces.cut",
        40 if own.dictionary else 5,
        phones=data.phones(plan),
        text=data.text(plan, own.text),
        lexicon=data.text_lexicon(plan, own.text),
        dictionary=data.dictionary_lexicon(plan) if own.dictionary else None,
        words=own.words and Source(own.words),
        morphs=own.morphs and Source(own.morphs),
        seed=plan.recipe.seed,
        **own.model_dump(include={"kind", "size", "keep_whole", "prefixes"}),
    )


@cache
def inventory(plan: Planner, unit: str) -> Task:
    return plan.task(
        f"units/{unit}",
        stage(unit, 5),
        "units.build",
        2,
        phones=data.phones(plan),
        pieces=pieces(plan, unit),
        **settings(plan, unit).model_dump(include={"marks", "pronounced", "rare_pronunciations"}),
    )


def reference(plan: Planner, unit: str) -> Task:
    return plan.task(
        f"reference/{unit}",
        5,
        "units.segment_references",
        2,
        phones=data.phones(plan),
        inventory=inventory(plan, unit),
        data=data.speech(plan),
        sets=plan.sets,
    )

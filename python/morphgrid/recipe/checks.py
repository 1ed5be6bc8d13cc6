"""The checks that involve more than one section of a recipe."""

from collections.abc import Iterator
from itertools import chain, islice
from math import prod
from typing import TYPE_CHECKING

from morphgrid.errors import UserError
from morphgrid.languages import LANGUAGES, load_language
from morphgrid.recipe.grid import MOST_CELLS, members, swept
from morphgrid.report.results import BITS, GREEDY, WER
from morphgrid.settings.fields import Kind, known, mistake
from morphgrid.settings.variants import Swept

if TYPE_CHECKING:
    from morphgrid.recipe.schema import Recipe


def check(recipe: "Recipe") -> None:
    """Raise a `mistake` at the first key that does not fit the rest of the recipe."""
    _check_entries(recipe)
    _check_sections(recipe)
    _check_samples(recipe)
    _check_grid(recipe)
    _check_outside(recipe)
    for name, combination in recipe.combinations.items():
        known(combination.rescoring, recipe.all_rescoring, "`rescoring`", "combinations", name, "rescoring")
    _check_rescoring(recipe)
    _check_language(recipe)
    _check_data(recipe)
    systems = list(dict.fromkeys(cell.system for cell in recipe.cells))
    systems += [f"combination.{row.label}" for row in recipe.combined.values()] + [GREEDY]
    systems += [cell.name for cell in recipe.outside_cells]
    for name, table in recipe.tables.items():
        rows = (system for row in table.systems.values() for system in row.values())
        known(rows, systems, "the grid", "tables", name, "rows")
        known(filter(None, [table.baseline]), systems, "the grid", "tables", name, "baseline")
        columns = (BITS if recipe.is_text_alone else WER).columns
        known(table.columns, list(columns), "results.tsv", "tables", name, "columns")


def _check_language(recipe: "Recipe") -> None:
    """In a language without rules, refuse all that needs pronunciations, syllables, morphemes or tags."""
    try:
        load_language(recipe.language)
    except UserError as error:
        raise mistake(str(error), "language") from None
    if recipe.language in LANGUAGES:
        return
    no_rules = f"morphgrid has rules for {', '.join(LANGUAGES)} only, so '{recipe.language}'"
    cuts_words = any(recipe.all_rescoring[name].uses().get("units") for name in recipe.used_rescoring)
    if recipe.lexicon.kind == "phonemic" and (recipe.cells or cuts_words):
        raise mistake(f"{no_rules} needs a `lexicon` of the kind `graphemic` or `supplied`.", "language")
    if recipe.simulation or recipe.tagging.corpora or recipe.tagging.comparisons:
        raise mistake(f"{no_rules} cannot have `simulation` or `tagging`.", "language")
    for cell in recipe.cells:
        unit: Kind = recipe.all_units[cell.unit]
        for entry in [unit, *(recipe.all_rescoring[name] for name in cell.rescoring)]:
            if entry.needs_rules:
                advice = " For your own segmentation, use `kind: given`." * (entry.kind == "morpheme")
                raise mistake(f"{no_rules} cannot have the `{entry.kind}` of {cell.system}.{advice}", "grid")
    for name in recipe.used_rescoring:
        rescoring: Kind = recipe.all_rescoring[name]
        units = recipe.all_rescoring[name].uses().get("units", ())
        for entry in [rescoring, *(recipe.all_units[unit_name] for unit_name in units)]:
            if entry.needs_rules:
                raise mistake(f"{no_rules} cannot have the `{entry.kind}` of {name}.", "rescoring")


def _check_sections(recipe: "Recipe") -> None:
    """Check that the recipe is one of four types: speech, a simulation, references alone, or text alone."""
    if any(value for _, value in recipe.held_out) and not recipe.is_text_alone:
        raise mistake("this key is for text alone. This recipe has a dev and a test set already.", "held_out")
    if recipe.is_text_alone:
        _check_text_alone(recipe)
    elif recipe.references:
        for key in ("speech", "acoustic", "simulation"):
            if getattr(recipe, key):
                problem = (
                    f"a recipe with `references` has no audio, so it cannot have `{key}`. Write `{key}: "
                    "null`."
                )
                raise mistake(problem, "references")
        if not recipe.outside:
            raise mistake("with `references`, name the recognisers that are to be scored.", "outside")
    else:
        for key in ("speech", "acoustic"):
            is_optional = key == "acoustic" and recipe.outside and not recipe.simulation
            if (getattr(recipe, key) is None) == (recipe.simulation is None) and not is_optional:
                raise mistake(
                    "give `speech` and `acoustic`, or else `simulation`. For text alone, give none of them.",
                    key,
                )
    for key in ("units", "lms") if recipe.decoded else ():
        if not getattr(recipe, key):
            raise mistake("this key is required.", key)
    if not recipe.decoded and any(block.rescoring for block in recipe.grid):
        raise mistake(
            "without an acoustic model, the grid has no cells to rescore. Name the rescorings under "
            "`outside.<name>.rescoring`, and write `grid: null`.",
            "grid",
        )


def _check_text_alone(recipe: "Recipe") -> None:
    if not recipe.text.sources:
        raise mistake(
            "give `speech` and `acoustic`, or else `text.sources` for a study of text alone.", "speech"
        )
    known(recipe.held_out.sources, recipe.text.sources, "`text.sources`", "held_out", "sources")
    alone = "a recipe without `speech` compares text alone, and so has no"
    if any(block.rescoring for block in recipe.grid):
        raise mistake(f"{alone} hypotheses to rescore. Remove `rescoring` from its blocks.", "grid")
    for name, lm in recipe.all_lms.items() if recipe.held_out.sizes else ():
        if any(candidate.arpa for candidate in lm.variants("choose").values()):
            problem = (
                f"{name} is your own model, and may have learnt the sentences that are drawn to test it."
            )
            raise mistake(f"{problem} Give `dev` and `test` as files that it has not seen.", "held_out")
    if recipe.combinations:
        raise mistake(f"{alone} hypotheses to combine. Write `combinations: null`.", "combinations")
    if recipe.statistics.resample == "speaker":
        raise mistake(f"{alone} speakers.", "statistics", "resample")
    for name, table in recipe.tables.items():
        if table.baseline or "wer" in table.columns:
            advice = "Give `columns`, such as `bits_per_char`, and no `baseline`."
            raise mistake(f"{alone} WER. {advice}", "tables", name)
    for name, unit in recipe.units.items():
        is_pronounced = any(candidate.marking.pronounced for candidate in unit.variants("sweep").values())
        if is_pronounced and recipe.lexicon.kind == "graphemic":
            raise mistake(
                f"{alone} pronunciations, unless it names a `lexicon`.", "units", name, "pronounced"
            )


def _check_samples(recipe: "Recipe") -> None:
    """Check that the samples of `text.words` have names of their own, and are not drawn from samples."""
    if not recipe.text.samples:
        return
    units = swept(recipe.units)
    for name in recipe.sampled_units.keys() & units.keys():
        raise mistake(
            f"the unit for one of the samples would be named '{name}', but `units` has that name already. "
            "Rename that entry.",
            "text",
            "words",
        )
    for name, entry in recipe.units.items():
        if any(recipe.text.all_selections[member.text].words for member in entry.variants("sweep").values()):
            raise mistake(
                "this text is a sample already, so `text.words` cannot draw samples from it.",
                "units",
                name,
                "text",
            )


def _check_outside(recipe: "Recipe") -> None:
    known(recipe.outside_columns, list(recipe.outside), "`outside`", "outside_columns")
    for name, recogniser in recipe.outside.items():
        added = chain.from_iterable(recogniser.rescoring)
        known(added, recipe.rescoring | recipe.all_rescoring, "`rescoring`", "outside", name, "rescoring")
        recogniser.check_recipe(name, recipe.sets, has_audio=recipe.speech is not None)
        if name in recipe.outside_columns and recogniser.has_lists:
            raise mistake("only files of hypotheses have columns.", "outside_columns", name)
    if not recipe.decoded and all(recogniser.lacking(recipe.sets) for recogniser in recipe.outside.values()):
        raise mistake(f"one recogniser must have every set: {', '.join(recipe.sets)}.", "outside")
    stacked = (names for recogniser in recipe.outside.values() for names in recogniser.rescoring)
    rows = sum(prod(len(members(recipe.rescoring, name)) for name in names) for names in stacked)
    if rows > MOST_CELLS:
        raise mistake(
            f"the rescorings of outside recognisers may add at most {MOST_CELLS:,} rows.", "outside"
        )
    taken = {cell.name for cell in recipe.cells}
    for cell in recipe.outside_cells:
        if cell.name in taken:
            raise mistake(
                f"the grid has a cell named {cell.name} too. Choose another name.", "outside", cell.recogniser
            )


def _check_rescoring(recipe: "Recipe") -> None:
    entries = {"units": list(recipe.all_units), "lms": list(recipe.all_lms)}
    for entry, settings in recipe.rescoring.items():
        for suffix, member in settings.variants("sweep").items():
            if entry + suffix not in recipe.used_rescoring:
                continue
            for key, names in member.uses().items():
                known(names, entries[key], f"`{key}`", "rescoring", entry)
            if any(recipe.all_lms[name].choose for name in member.uses().get("lms", ())):
                raise mistake(
                    "this rescoring's LM has `choose`, which works only in a cell of the grid. Use `sweep`.",
                    "rescoring",
                    entry,
                )
            if member.needs_audio and not recipe.speech:
                raise mistake(
                    "this rescoring reads the audio, so the recipe needs `speech`.", "rescoring", entry
                )
            member.check_sets(entry, recipe.sets)


def _check_data(recipe: "Recipe") -> None:
    if recipe.folds:
        if not recipe.speech:
            raise mistake("folds are drawn from `speech`, which this recipe does not have.", "folds")
        recipe.speech.in_folds(recipe.folds)
    if recipe.references and recipe.statistics.resample == "speaker" and not recipe.references.speakers:
        raise mistake("name the speakers in `references.speakers`.", "statistics", "resample")
    if recipe.simulation:
        if recipe.statistics.resample == "speaker":
            raise mistake("a `simulation` has no speakers.", "statistics", "resample")
        if any(model.static for model in recipe.all_lms.values()):
            raise mistake("a `simulation` has no graph, so no model can be `static`.", "lms")
        known([recipe.simulation.source], recipe.text.sources, "`text.sources`", "simulation", "source")
    for name in recipe.tagging.corpora.keys() & recipe.text.all_selections.keys():
        raise mistake("a text has this name too. Choose another.", "tagging", "corpora", name)
    for name, pair in recipe.tagging.comparisons.items():
        texts = [*recipe.text.all_selections, *recipe.tagging.corpora]
        known([pair.speech, pair.text], texts, "`text` or `tagging`", "tagging", "comparisons", name)
    for name, unit in recipe.all_units.items():
        if unit.spells_word_forms and not load_language(recipe.language).lists_word_forms:
            problem = "this language has no list of word forms. Give `words`."
            raise mistake(problem, "units", name, "dictionary")


def _check_entries(recipe: "Recipe") -> None:
    """Check that units, LMs and rescorings keep distinct names when expanded, and name existing texts."""
    for key in ("units", "lms", "rescoring"):
        taken = {"combination"}
        for name, entry in getattr(recipe, key).items():
            for full_name, variant in _with_variants(name, entry):
                if full_name in taken:
                    raise mistake(f"the name '{full_name}' is taken. Choose another.", key, name)
                taken.add(full_name)
                texts = [text] if isinstance(text := getattr(variant, "text", []), str) else text
                tagged = recipe.tagging.corpora if getattr(variant, "reads_tagged_corpora", False) else ()
                known(texts, [*recipe.text.all_selections, *tagged], "`text`", key, name, "text")


def _check_grid(recipe: "Recipe") -> None:
    for number, block in enumerate(recipe.grid if recipe.decoded else ()):
        place = ("grid", number)
        known(block.acoustic_models, recipe.decoded, "`acoustic.decode`", *place, "acoustic_models")
        known(block.units, recipe.units | swept(recipe.units), "`units`", *place, "units")
        sizes = list(map(str, recipe.text.words or ["all"]))
        known(map(str, block.text_words), sizes, "`text.words`", *place, "text_words")
        known(block.lms, recipe.lms | recipe.all_lms, "`lms`", *place, "lms")
        added = chain.from_iterable(block.rescoring)
        known(added, recipe.rescoring | recipe.all_rescoring, "`rescoring`", *place, "rescoring")
    if next(islice(recipe.grid_cells(), MOST_CELLS, None), None):
        raise mistake(f"a grid may have at most {MOST_CELLS:,} cells.", "grid")
    if recipe.acoustic and recipe.acoustic.hours:
        trainings = recipe.acoustic.trainings
        used = {trainings[cell.am].hours for cell in recipe.cells if cell.am in trainings}
        for name in (name for name in recipe.decoded if trainings[name].hours not in used):
            problem = (
                f"no cell uses {name}, or another model trained on as many hours. Name it in the grid's "
                "`acoustic_models`."
            )
            raise mistake(problem, "acoustic", "hours")
    bases = {cell.base for cell in recipe.cells}
    candidates = {name: lm.variants("choose").values() for name, lm in recipe.all_lms.items()}
    with_own_text = {name for name, lms in candidates.items() if any(lm.arpa or lm.text for lm in lms)}
    for cell in recipe.grid_cells():
        if len(recipe.word_finders(cell)) > 1:
            raise mistake(f"{cell.system} has more than one `vocabulary` rescoring.", "grid")
        if cell.unit in recipe.sampled_units and cell.lm in with_own_text:
            problem = f"{cell.lm} has its own `text` or `arpa`, so it would not learn from the samples"
            raise mistake(f"{problem} of `text.words`. Give it a block with `text_words: all`.", "grid")
        for name in cell.rescoring if cell.unit in recipe.sampled_units else ():
            entry = recipe.all_rescoring[name]
            if any(entry.uses().values()) or (
                getattr(entry, "text", None) and not getattr(entry, "model", None)
            ):
                problem = f"{name} learns from a text of its own, and not from the samples of `text.words`."
                raise mistake(f"{problem} Give it a block with `text_words: all`.", "grid")
        if cell.base not in bases and recipe.is_text_alone:
            raise mistake(f"{cell.unit} has no marks, so its tokens do not tell where words end.", "grid")
        if cell.base not in bases:
            problem = f"{cell.unit} has no marks, so it needs a `vocabulary` rescoring to find words."
            raise mistake(problem, "grid")


def _with_variants(name: str, entry: Swept) -> Iterator[tuple[str, Swept]]:
    """Yield each member of an entry's sweep, and each candidate of a member's choice, with its name."""
    for swept_suffix, member in entry.variants("sweep").items():
        for chosen_suffix, variant in ({"": member} | member.variants("choose")).items():
            yield name + swept_suffix + chosen_suffix, variant

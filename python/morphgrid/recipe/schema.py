"""A whole recipe."""

from collections.abc import Iterator
from dataclasses import fields
from functools import cached_property
from itertools import chain, islice
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from morphgrid.errors import UserError
from morphgrid.languages import LANGUAGES, load_language
from morphgrid.pipeline.acoustic.settings import Acoustic
from morphgrid.pipeline.data.settings import Features, Lexicon, Simulation, Text
from morphgrid.pipeline.data.speech_settings import References, Speech
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.lms.settings import LanguageModel
from morphgrid.pipeline.outside.settings import Outside
from morphgrid.pipeline.rescoring.settings import Combination, FindsWords, Rescoring
from morphgrid.pipeline.results.settings import Published, Statistics, Table
from morphgrid.pipeline.study import Cell, Combined, OutsideCell, Study, used_rescoring
from morphgrid.pipeline.tagging.settings import Tagging
from morphgrid.pipeline.units.settings import Unit
from morphgrid.recipe.combinations import combined
from morphgrid.recipe.grid import MOST_CELLS, Block, block_cells, stacks, swept
from morphgrid.report.results import COLUMNS, GREEDY
from morphgrid.settings.fields import Kind, Named, Section, UserPath, known, mistake
from morphgrid.settings.variants import Swept

AnyUnit = Annotated[SerializeAsAny[Unit], BeforeValidator(Unit.parse)]
AnyRescoring = Annotated[SerializeAsAny[Rescoring], BeforeValidator(Rescoring.parse)]
AnyOutside = Annotated[SerializeAsAny[Outside], BeforeValidator(Outside.parse)]


class Recipe(Section):
    language: str = Field(description="The language's code.")
    replacements: UserPath | None = Field(
        None,
        description="A file of `written<TAB>said` lines, for transcripts, LM text and outside hypotheses.",
    )
    seed: int = Field(0, ge=0, description="Seeds everything that is random.")
    speech: Speech | None = None
    references: References | None = Field(
        None, description="Transcripts without audio, in place of `speech`, for `outside` recognisers alone."
    )
    simulation: Simulation | None = Field(
        None, description="Noisy letters, in place of `speech` and `acoustic`."
    )
    text: Text = Text()
    lexicon: Lexicon = Lexicon()
    features: Features = Features()
    acoustic: Acoustic | None = None
    tagging: Tagging = Tagging()
    units: Named[AnyUnit] = Field({}, description="The unit inventories.")
    lms: Named[LanguageModel] = Field({}, description="The language models.")
    rescoring: Named[AnyRescoring] = Field({}, description="Models that rank a cell's hypotheses anew.")
    decoding: Decoding = Decoding()
    grid: list[Block] = Field(
        [Block()], min_length=1, description="Each block gives a cell for every combination in it."
    )
    combinations: Named[Combination] = Field({}, description="Cells that combine others.")
    outside: Named[AnyOutside] = Field(
        {}, description="[Other recognisers](other-recognisers.md), to compare, rescore and combine."
    )
    outside_columns: Named[str] = Field(
        {},
        description="For an outside recogniser whose files have several columns of text, the one with its "
        "hypotheses.",
    )
    statistics: Statistics = Statistics()
    tables: Named[Table] = Field({}, description="Tables to write beside the results, such as a paper's.")
    published: Named[Published] = Field({}, description="A paper's figures, to stand beside a table's.")

    @property
    def sets(self) -> tuple[str, ...]:
        if self.references:
            return tuple(sorted(self.references.sets))
        return self.speech.sets if self.speech else ("dev", "test")

    @property
    def decoded(self) -> list[str]:
        return self.acoustic.decoded if self.acoustic else ["letters"] if self.simulation else []

    @cached_property
    def all_units(self) -> dict[str, Unit]:
        return swept(self.units)

    @cached_property
    def all_lms(self) -> dict[str, LanguageModel]:
        return swept(self.lms)

    @cached_property
    def all_rescoring(self) -> dict[str, Rescoring]:
        return swept(self.rescoring)

    @cached_property
    def cells(self) -> list[Cell]:
        """Units without marks give words only under `vocabulary` rescoring, so they have no other cells."""
        return [cell for cell in dict.fromkeys(self._grid_cells()) if self._gives_words(cell)]

    @cached_property
    def outside_cells(self) -> list[OutsideCell]:
        added = {name: stacks(own.rescoring, self.rescoring) for name, own in self.outside.items()}
        return list(dict.fromkeys(OutsideCell(name, own) for name in added for own in added[name]))

    @cached_property
    def combined(self) -> dict[str, Combined]:
        """The rows that the combinations stand for, by their names."""
        return combined(self.combinations, self.cells, self.outside_cells, self.outside, self.sets)

    @cached_property
    def used_rescoring(self) -> list[str]:
        """The rescorings that some row has."""
        return used_rescoring([*self.cells, *self.outside_cells, *self.combinations.values()])

    def study(self) -> Study:
        """Return the recipe with its sweeps, grid and combinations resolved."""
        given = {field.name: getattr(self, field.name) for field in fields(Study)}
        given |= {"units": self.all_units, "lms": self.all_lms, "rescoring": self.all_rescoring}
        given["combinations"] = self.combined
        return Study(**given)

    def _word_finders(self, cell: Cell) -> list[str]:
        return [name for name in cell.rescoring if isinstance(self.all_rescoring[name], FindsWords)]

    def _gives_words(self, cell: Cell) -> bool:
        return self.all_units[cell.unit].marking.marks != "none" or bool(self._word_finders(cell))

    def _grid_cells(self) -> Iterator[Cell]:
        entries = self.decoded, self.units, self.lms, self.rescoring
        return chain.from_iterable(block_cells(block, *entries) for block in self.grid if self.decoded)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self._check_entries()
        self._check_sections()
        self._check_grid()
        self._check_outside()
        for name, combination in self.combinations.items():
            known(combination.rescoring, self.all_rescoring, "`rescoring`", "combinations", name, "rescoring")
        self._check_rescoring()
        self._check_language()
        self._check_data()
        systems = list(dict.fromkeys(cell.system for cell in self.cells))
        systems += [f"combination.{row.label}" for row in self.combined.values()] + [GREEDY]
        systems += [cell.name for cell in self.outside_cells]
        for name, table in self.tables.items():
            rows = (system for row in table.systems.values() for system in row.values())
            known(rows, systems, "the grid", "tables", name, "rows")
            known(filter(None, [table.baseline]), systems, "the grid", "tables", name, "baseline")
            known(table.columns, list(COLUMNS), "results.tsv", "tables", name, "columns")
        return self

    def _check_language(self) -> None:
        try:
            load_language(self.language)
        except UserError as error:
            raise mistake(str(error), "language") from None
        if self.language in LANGUAGES:
            return
        lacking = f"morphgrid has rules for {', '.join(LANGUAGES)} only, so '{self.language}'"
        cuts_words = any(self.all_rescoring[name].uses().get("units") for name in self.used_rescoring)
        if self.lexicon.kind == "phonemic" and (self.cells or cuts_words):
            raise mistake(f"{lacking} needs a `lexicon` of the kind `graphemic` or `supplied`.", "language")
        if self.simulation or self.tagging.corpora or self.tagging.comparisons:
            raise mistake(f"{lacking} cannot have `simulation` or `tagging`.", "language")
        for cell in self.cells:
            unit: Kind = self.all_units[cell.unit]
            for entry in [unit, *(self.all_rescoring[name] for name in cell.rescoring)]:
                if entry.needs_rules:
                    raise mistake(f"{lacking} cannot have the `{entry.kind}` of {cell.system}.", "grid")
        for name in self.used_rescoring:
            rescoring: Kind = self.all_rescoring[name]
            units = self.all_rescoring[name].uses().get("units", ())
            for entry in [rescoring, *(self.all_units[own] for own in units)]:
                if entry.needs_rules:
                    raise mistake(f"{lacking} cannot have the `{entry.kind}` of {name}.", "rescoring")

    def _check_sections(self) -> None:
        """A recipe recognises speech, or noisy letters, or has only what other recognisers heard."""
        if self.references:
            for key in ("speech", "acoustic", "simulation"):
                if getattr(self, key):
                    problem = f"they stand in for speech, and leave no use for `{key}`. Write `{key}: null`."
                    raise mistake(problem, "references")
            if not self.outside:
                raise mistake("with `references`, name the recognisers that are to be scored.", "outside")
        else:
            for key in ("speech", "acoustic"):
                is_optional = key == "acoustic" and self.outside and not self.simulation
                if (getattr(self, key) is None) == (self.simulation is None) and not is_optional:
                    raise mistake("give `speech` and `acoustic`, or else `simulation`.", key)
        for key in ("units", "lms") if self.decoded else ():
            if not getattr(self, key):
                raise mistake("this key is required.", key)
        if not self.decoded and any(block.rescoring for block in self.grid):
            raise mistake(
                "without an acoustic model it has no cells. Name the rescorings under "
                "`outside.<name>.rescoring`, and write `grid: null`.",
                "grid",
            )

    def _check_outside(self) -> None:
        known(self.outside_columns, list(self.outside), "`outside`", "outside_columns")
        for name, own in self.outside.items():
            added = chain.from_iterable(own.rescoring)
            known(added, self.rescoring | self.all_rescoring, "`rescoring`", "outside", name, "rescoring")
            own.check_recipe(name, self.sets, has_audio=self.speech is not None)
            if name in self.outside_columns and own.has_lists:
                raise mistake("only files of hypotheses have columns.", "outside_columns", name)
        if not self.decoded and all(own.lacking(self.sets) for own in self.outside.values()):
            raise mistake(f"one recogniser must have every set: {', '.join(self.sets)}.", "outside")
        taken = {cell.name for cell in self.cells}
        for cell in self.outside_cells:
            if cell.name in taken:
                raise mistake(
                    f"the grid has a {cell.name} too. Choose another name.", "outside", cell.recogniser
                )

    def _check_rescoring(self) -> None:
        entries = {"units": list(self.all_units), "lms": list(self.all_lms)}
        for entry, own in self.rescoring.items():
            for end, member in own.variants("sweep").items():
                if entry + end not in self.used_rescoring:
                    continue
                for key, names in member.uses().items():
                    known(names, entries[key], f"`{key}`", "rescoring", entry)
                if any(self.all_lms[name].choose for name in member.uses().get("lms", ())):
                    raise mistake(
                        "its LM has `choose`, which needs lattices. Use `sweep`.", "rescoring", entry
                    )
                if member.needs_audio and not self.speech:
                    raise mistake(
                        "it listens to the recordings, so the recipe needs `speech`.", "rescoring", entry
                    )
                member.check_sets(entry, self.sets)

    def _check_data(self) -> None:
        if self.references and self.statistics.resample == "speaker" and not self.references.speakers:
            raise mistake("name the speakers in `references.speakers`.", "statistics", "resample")
        if self.simulation:
            if self.statistics.resample == "speaker":
                raise mistake("a `simulation` has no speakers.", "statistics", "resample")
            if any(model.static for model in self.all_lms.values()):
                raise mistake("a `simulation` has no graph, so no model can be `static`.", "lms")
            known([self.simulation.source], self.text.sources, "`text.sources`", "simulation", "source")
        for name in self.tagging.corpora.keys() & self.text.all_selections.keys():
            raise mistake("a text has this name too. Choose another.", "tagging", "corpora", name)
        for name, pair in self.tagging.comparisons.items():
            texts = [*self.text.all_selections, *self.tagging.corpora]
            known([pair.speech, pair.text], texts, "`text` or `tagging`", "tagging", "comparisons", name)
        for name, unit in self.all_units.items():
            if unit.spells_word_forms and not load_language(self.language).lists_word_forms:
                problem = "this language has no list of word forms. Give `words`."
                raise mistake(problem, "units", name, "dictionary")

    def _check_entries(self) -> None:
        for key in ("units", "lms", "rescoring"):
            taken = {"combination"}
            for name, entry in getattr(self, key).items():
                for own, variant in _with_variants(name, entry):
                    if own in taken:
                        raise mistake(f"the name '{own}' is taken. Choose another.", key, name)
                    taken.add(own)
                    texts = [text] if isinstance(text := getattr(variant, "text", []), str) else text
                    tagged = self.tagging.corpora if getattr(variant, "reads_tagged_corpora", False) else ()
                    known(texts, [*self.text.all_selections, *tagged], "`text`", key, name, "text")

    def _check_grid(self) -> None:
        for number, block in enumerate(self.grid if self.decoded else ()):
            place = ("grid", number)
            known(block.acoustic_models, self.decoded, "`acoustic.decode`", *place, "acoustic_models")
            known(block.units, self.units | self.all_units, "`units`", *place, "units")
            known(block.lms, self.lms | self.all_lms, "`lms`", *place, "lms")
            added = chain.from_iterable(block.rescoring)
            known(added, self.rescoring | self.all_rescoring, "`rescoring`", *place, "rescoring")
        if next(islice(self._grid_cells(), MOST_CELLS, None), None):
            raise mistake(f"a grid may have at most {MOST_CELLS:,} cells.", "grid")
        bases = {cell.base for cell in self.cells}
        for cell in self._grid_cells():
            if len(self._word_finders(cell)) > 1:
                raise mistake(f"{cell.system} has more than one `vocabulary` rescoring.", "grid")
            if cell.base not in bases:
                problem = f"{cell.unit} has no marks, so it needs a `vocabulary` rescoring to find words."
                raise mistake(problem, "grid")


def _with_variants(name: str, entry: Swept) -> Iterator[tuple[str, Swept]]:
    """Yield each member of an entry's sweep, and each candidate of a member's choice, with its name."""
    for end, member in entry.variants("sweep").items():
        for more, variant in ({"": member} | member.variants("choose")).items():
            yield name + end + more, variant

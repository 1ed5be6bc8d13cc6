"""A whole recipe."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import fields
from functools import cached_property
from itertools import chain, islice
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from morphgrid.errors import UserError, nearest
from morphgrid.languages import LANGUAGES, load_language
from morphgrid.pipeline.acoustic.settings import Acoustic
from morphgrid.pipeline.data.settings import Features, Lexicon, Simulation, Text
from morphgrid.pipeline.data.speech_settings import Speech
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.lms.settings import LanguageModel
from morphgrid.pipeline.rescoring.settings import Combination, FindsWords, Rescoring
from morphgrid.pipeline.results.settings import Published, Statistics, Table
from morphgrid.pipeline.study import Cell, Study
from morphgrid.pipeline.tagging.settings import Tagging
from morphgrid.pipeline.units.settings import Unit
from morphgrid.recipe.grid import MOST_CELLS, Block, block_cells, swept
from morphgrid.report.results import COLUMNS, GREEDY, OUTSIDE
from morphgrid.settings.fields import Kind, Named, Section, UserPath, mistake
from morphgrid.settings.variants import Swept

AnyUnit = Annotated[SerializeAsAny[Unit], BeforeValidator(Unit.parse)]
AnyRescoring = Annotated[SerializeAsAny[Rescoring], BeforeValidator(Rescoring.parse)]


class Recipe(Section):
    language: str = Field(description="The language's code.")
    replacements: UserPath | None = Field(
        None,
        description="A file of `written<TAB>said` lines, for transcripts, LM text and outside hypotheses.",
    )
    seed: int = Field(0, ge=0, description="Seeds everything that is random.")
    speech: Speech | None = None
    simulation: Simulation | None = Field(
        None, description="Noisy letters, in place of `speech` and `acoustic`."
    )
    text: Text = Text()
    lexicon: Lexicon = Lexicon()
    features: Features = Features()
    acoustic: Acoustic | None = None
    tagging: Tagging = Tagging()
    units: Named[AnyUnit] = Field(min_length=1, description="The unit inventories.")
    lms: Named[LanguageModel] = Field(min_length=1, description="The language models.")
    rescoring: Named[AnyRescoring] = Field({}, description="Models that rank a cell's hypotheses anew.")
    decoding: Decoding = Decoding()
    grid: list[Block] = Field(
        [Block()], min_length=1, description="Each block gives a cell for every combination in it."
    )
    combinations: Named[Combination] = Field({}, description="Cells that combine others.")
    outside: Named[dict[str, UserPath]] = Field(
        {}, description="Other recognisers to add as rows. Each names its file of hypotheses for each set."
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
        return self.speech.sets if self.speech else ("dev", "test")

    @property
    def decoded(self) -> list[str]:
        return self.acoustic.decoded if self.acoustic else ["letters"]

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

    def study(self) -> Study:
        """Return the recipe with its sweeps, grid and combinations resolved."""
        given = {field.name: getattr(self, field.name) for field in fields(Study)}
        given |= {"units": self.all_units, "lms": self.all_lms, "rescoring": self.all_rescoring}
        given["combinations"] = {
            f"{am}.combination.{name}": cells
            for name in self.combinations
            for am, cells in self._combined(name).items()
        }
        return Study(**given)

    def _combined(self, name: str) -> dict[str, list[Cell]]:
        """Return a combination's members, for each acoustic model that has them all."""
        cells, systems = {(cell.am, cell.system): cell for cell in self.cells}, self.combinations[name].cells
        complete = (am for am in self.decoded if all((am, system) in cells for system in systems))
        return {am: [cells[am, system] for system in systems] for am in complete}

    def _word_finders(self, cell: Cell) -> list[str]:
        return [name for name in cell.rescoring if isinstance(self.all_rescoring[name], FindsWords)]

    def _gives_words(self, cell: Cell) -> bool:
        return self.all_units[cell.unit].marking.marks != "none" or bool(self._word_finders(cell))

    def _grid_cells(self) -> Iterator[Cell]:
        entries = self.decoded, self.units, self.lms, self.rescoring
        return chain.from_iterable(block_cells(block, *entries) for block in self.grid)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self._check_entries()
        self._check_grid()
        self._check_language()
        self._check_data()
        systems = list(dict.fromkeys(cell.system for cell in self.cells))
        for name, combination in self.combinations.items():
            _known(combination.cells, systems, "the grid", "combinations", name, "cells")
            if not self._combined(name):
                raise mistake("no acoustic model has all these cells.", "combinations", name)
        systems += [f"combination.{name}" for name in self.combinations] + [GREEDY]
        _known(self.outside_columns, list(self.outside), "`outside`", "outside_columns")
        for name, files in self.outside.items():
            _known(files, self.sets, "the sets", "outside", name)
            if files.keys() <= {"dev"}:
                raise mistake("give its hypotheses for a test set, as in `test: FILE`.", "outside", name)
            systems.append(f"{OUTSIDE}.{name}")
        for name, table in self.tables.items():
            rows = (system for row in table.systems.values() for system in row.values())
            _known(rows, systems, "the grid", "tables", name, "rows")
            _known(filter(None, [table.baseline]), systems, "the grid", "tables", name, "baseline")
            _known(table.columns, list(COLUMNS), "results.tsv", "tables", name, "columns")
        return self

    def _check_language(self) -> None:
        try:
            load_language(self.language)
        except UserError as error:
            raise mistake(str(error), "language") from None
        if self.language in LANGUAGES:
            return
        lacking = f"morphgrid has rules for {', '.join(LANGUAGES)} only, so '{self.language}'"
        if self.lexicon.kind == "phonemic":
            raise mistake(f"{lacking} needs a `lexicon` of the kind `graphemic` or `supplied`.", "language")
        if self.simulation or self.tagging.corpora or self.tagging.comparisons:
            raise mistake(f"{lacking} cannot have `simulation` or `tagging`.", "language")
        for cell in self.cells:
            unit: Kind = self.all_units[cell.unit]
            for entry in [unit, *(self.all_rescoring[name] for name in cell.rescoring)]:
                if entry.needs_rules:
                    raise mistake(f"{lacking} cannot have the `{entry.kind}` of {cell.system}.", "grid")

    def _check_data(self) -> None:
        for key in ("speech", "acoustic"):
            if (getattr(self, key) is None) == (self.simulation is None):
                raise mistake("give `speech` and `acoustic`, or else `simulation`.", key)
        if self.simulation:
            if self.statistics.resample == "speaker":
                raise mistake("a `simulation` has no speakers.", "statistics", "resample")
            if any(model.static for model in self.all_lms.values()):
                raise mistake("a `simulation` has no graph, so no model can be `static`.", "lms")
            _known([self.simulation.source], self.text.sources, "`text.sources`", "simulation", "source")
        for name in self.tagging.corpora.keys() & self.text.all_selections.keys():
            raise mistake("a text has this name too. Choose another.", "tagging", "corpora", name)
        for name, pair in self.tagging.comparisons.items():
            texts = [*self.text.all_selections, *self.tagging.corpora]
            _known([pair.speech, pair.text], texts, "`text` or `tagging`", "tagging", "comparisons", name)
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
                    _known(texts, [*self.text.all_selections, *tagged], "`text`", key, name, "text")

    def _check_grid(self) -> None:
        for number, block in enumerate(self.grid):
            place = ("grid", number)
            _known(block.acoustic_models, self.decoded, "`acoustic.decode`", *place, "acoustic_models")
            _known(block.units, self.units | self.all_units, "`units`", *place, "units")
            _known(block.lms, self.lms | self.all_lms, "`lms`", *place, "lms")
            added = chain.from_iterable(block.rescoring)
            _known(added, self.rescoring | self.all_rescoring, "`rescoring`", *place, "rescoring")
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


def _known(names: Iterable[str], defined: Collection[str], where: str, *location: str | int) -> None:
    for name in names:
        if name not in defined:
            raise mistake(f"'{name}' is not in {where}. {nearest(name, defined)}", *location)

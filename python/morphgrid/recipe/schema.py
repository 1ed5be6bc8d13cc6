"""The top-level keys of a recipe, and the entries and cells that they expand to."""

from collections.abc import Iterator
from dataclasses import fields
from functools import cached_property
from itertools import chain
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from morphgrid.corpora.speech.subsets import MOST_FOLDS
from morphgrid.pipeline.acoustic.settings import Acoustic
from morphgrid.pipeline.data.settings import Features, HeldOut, Lexicon, Simulation, Text, sample_suffix
from morphgrid.pipeline.data.speech_settings import References, Speech
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.lms.settings import LanguageModel
from morphgrid.pipeline.outside.settings import Outside
from morphgrid.pipeline.rescoring.settings import Combination, FindsWords, Rescoring
from morphgrid.pipeline.results.settings import Published, Statistics, Table
from morphgrid.pipeline.seeds import MOST_REPLICATES, SeedSettings
from morphgrid.pipeline.study import Cell, Combined, OutsideCell, Study
from morphgrid.pipeline.tagging.settings import Tagging
from morphgrid.pipeline.units.settings import Unit
from morphgrid.recipe.checks import check
from morphgrid.recipe.combinations import combined
from morphgrid.recipe.grid import Block, block_cells, stacks, swept
from morphgrid.settings.fields import Named, Section, UserPath

AnyUnit = Annotated[SerializeAsAny[Unit], BeforeValidator(Unit.parse)]
AnyRescoring = Annotated[SerializeAsAny[Rescoring], BeforeValidator(Rescoring.parse)]
AnyOutside = Annotated[SerializeAsAny[Outside], BeforeValidator(Outside.parse)]
_RECOGNITION_KEYS = ("speech", "acoustic", "simulation", "references", "outside")
"""A recipe that has none of these keys is a study of text alone."""


class Recipe(Section):
    language: str = Field(
        description="The language's code, such as `ru` or `pl`. For others, see [adding a "
        "language](adding-a-language.md)."
    )
    replacements: UserPath | None = Field(
        None,
        description="A file of `written<TAB>said` lines, which says how to read out abbreviations and the "
        "like. It applies to transcripts, LM text and the hypotheses of outside recognisers.",
    )
    seed: int = Field(
        0, ge=0, description="The seed of every random choice. `seeds` can override it for each purpose."
    )
    seeds: SeedSettings = Field(
        SeedSettings(), description="A separate seed for each purpose. Each defaults to `seed`."
    )
    replicates: int = Field(
        1,
        ge=1,
        le=MOST_REPLICATES,
        description="How many times the models are trained, each time with another seed and on the same "
        "split. See [replicates](replicates.md).",
    )
    folds: int | None = Field(
        None,
        ge=2,
        le=MOST_FOLDS,
        description="The number of cross-validation [folds](folds.md) to draw from the corpora, so that "
        "every utterance is tested once.",
    )
    speech: Speech | None = Field(None, description="The speech to train, tune and test on.")
    references: References | None = Field(
        None,
        description="Reference transcripts without audio. Use this in place of `speech` if only `outside` "
        "recognisers are scored.",
    )
    simulation: Simulation | None = Field(
        None,
        description="A [recogniser without audio](grammar.md#the-recogniser-without-audio), whose input is "
        "text with damaged letters. Use this in place of `speech` and `acoustic`.",
    )
    held_out: HeldOut = Field(
        HeldOut(),
        description="The dev and test sets of a recipe that has no speech, and compares its models on [text "
        "alone](studies.md#text-alone).",
    )
    text: Text = Field(Text(), description="The text that units and language models are trained on.")
    lexicon: Lexicon = Field(Lexicon(), description="Where words get their pronunciations.")
    features: Features = Field(Features(), description="The MFCC features.")
    acoustic: Acoustic | None = Field(None, description="The acoustic models.")
    tagging: Tagging = Field(Tagging(), description="Part-of-speech [tagging](tagging.md).")
    units: Named[AnyUnit] = Field(
        {},
        description="The [unit inventories](units.md). Each is a way to cut words into the tokens that are "
        "recognised.",
    )
    lms: Named[LanguageModel] = Field(
        {},
        description="The n-gram [language models](language-models.md). Each is built for every unit that the "
        "grid pairs it with.",
    )
    rescoring: Named[AnyRescoring] = Field(
        {},
        description="Models that rescore N-best lists. One is used only where `grid`, `combinations` or "
        "`outside` names it.",
    )
    decoding: Decoding = Field(
        Decoding(), description="The search settings of the first and the second pass."
    )
    grid: list[Block] = Field(
        [Block()],
        min_length=1,
        description="The [grid](recipes.md#the-grid) is a list of blocks. A block gives a cell for every "
        "combination of its acoustic models, units and language models.",
    )
    combinations: Named[Combination] = Field(
        {},
        description="[System combinations](combination.md). Each combines the hypotheses of several cells or "
        "outside recognisers.",
    )
    outside: Named[AnyOutside] = Field(
        {},
        description="[Other recognisers](other-recognisers.md), whose output is compared, rescored or "
        "combined with the cells'.",
    )
    outside_columns: Named[str] = Field(
        {},
        description="The column that holds the hypotheses, by the name of the outside recogniser. It is "
        "needed only if its files have several columns of text.",
    )
    statistics: Statistics = Field(Statistics(), description="How results are [compared](statistics.md).")
    tables: Named[Table] = Field(
        {}, description="Further tables of the results, such as one that is laid out as in a paper."
    )
    published: Named[Published] = Field(
        {}, description="Figures from a paper, which are shown beside those of a table."
    )

    @property
    def sets(self) -> tuple[str, ...]:
        """The sets that are recognised: dev, then the test sets."""
        if self.references:
            return tuple(sorted(self.references.sets))
        return self.speech.sets if self.speech else ("dev", "test")

    @property
    def is_text_alone(self) -> bool:
        return not any(getattr(self, key) for key in _RECOGNITION_KEYS)

    @property
    def decoded(self) -> list[str]:
        """The names of the acoustic models that decode. For text alone, there is one empty name."""
        if self.is_text_alone:
            return [""]
        return self.acoustic.decoded if self.acoustic else ["letters"] if self.simulation else []

    @cached_property
    def all_units(self) -> dict[str, Unit]:
        """The units, with sweeps expanded and with a copy for each sample size of `text.words`."""
        units, sizes = swept(self.units), [size for size in self.text.words if size != "all"]
        return units | {
            name + suffix: unit.model_copy(update={"text": unit.text + suffix})
            for name, unit in units.items()
            for suffix in map(sample_suffix, sizes)
        }

    @cached_property
    def sampled_units(self) -> dict[str, str]:
        """Maps each unit that is trained on a sample to the same unit of the whole text."""
        suffixes = list(filter(None, map(sample_suffix, self.text.words)))
        return {name + suffix: name for name in swept(self.units) for suffix in suffixes}

    @cached_property
    def all_lms(self) -> dict[str, LanguageModel]:
        return swept(self.lms)

    @cached_property
    def all_rescoring(self) -> dict[str, Rescoring]:
        return swept(self.rescoring)

    @cached_property
    def cells(self) -> list[Cell]:
        """The grid's distinct cells. A unit without marks has only those with `vocabulary` rescoring."""
        return [cell for cell in dict.fromkeys(self.grid_cells()) if self._gives_words(cell)]

    @cached_property
    def outside_cells(self) -> list[OutsideCell]:
        added = {name: stacks(entry.rescoring, self.rescoring) for name, entry in self.outside.items()}
        return list(dict.fromkeys(OutsideCell(name, stack) for name in added for stack in added[name]))

    @cached_property
    def combined(self) -> dict[str, Combined]:
        """The rows that the combinations stand for, by their names."""
        return combined(self.combinations, self.cells, self.outside_cells, self.outside, self.sets)

    @cached_property
    def used_rescoring(self) -> list[str]:
        """The names of the rescorings that a cell, an outside recogniser or a combination uses."""
        rows: list[Cell | OutsideCell | Combination] = [*self.cells, *self.outside_cells]
        rows += self.combinations.values()
        return list(dict.fromkeys(name for row in rows for name in row.rescoring))

    def study(self) -> Study:
        """Return the recipe with its sweeps, grid and combinations resolved."""
        given = {field.name: getattr(self, field.name) for field in fields(Study)}
        given |= {"units": self.all_units, "lms": self.all_lms, "rescoring": self.all_rescoring}
        given |= {"combinations": self.combined, "seeds": self.seeds.resolved(self.seed)}
        given["speech"] = self.speech and self.speech.in_folds(self.folds)
        given["held_out"] = self.held_out if self.is_text_alone else None
        return Study(**given)

    def word_finders(self, cell: Cell) -> list[str]:
        """Return those of a cell's rescorings that search its lattices for words."""
        return [name for name in cell.rescoring if isinstance(self.all_rescoring[name], FindsWords)]

    def _gives_words(self, cell: Cell) -> bool:
        return self.all_units[cell.unit].marking.marks != "none" or bool(self.word_finders(cell))

    def grid_cells(self) -> Iterator[Cell]:
        """Yield the cells of every block, including repeats and cells that cannot give words."""
        entries = self.decoded, self.units, self.lms, self.rescoring, self.text.words
        return chain.from_iterable(block_cells(block, *entries) for block in self.grid if self.decoded)

    @model_validator(mode="before")
    @classmethod
    def _letters_for_text_alone(cls, data: Any) -> Any:
        """Default to a graphemic lexicon for text alone, which needs no phones and so suits any language."""
        if isinstance(data, dict) and not any(data.get(key) for key in (*_RECOGNITION_KEYS, "lexicon")):
            return data | {"lexicon": {"kind": "graphemic"}}
        return data

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        check(self)
        return self

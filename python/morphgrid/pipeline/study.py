"""The input of planning: a recipe whose sweeps and grid have been expanded into entries and cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from morphgrid.pipeline.acoustic.settings import Acoustic
from morphgrid.pipeline.data.settings import Features, HeldOut, Lexicon, Simulation, Text
from morphgrid.pipeline.data.speech_settings import References, Speech
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.lms.settings import LanguageModel
from morphgrid.pipeline.outside.settings import Outside
from morphgrid.pipeline.rescoring.settings import Rescoring
from morphgrid.pipeline.results.settings import Published, Statistics, Table
from morphgrid.pipeline.seeds import Seeds
from morphgrid.pipeline.tagging.settings import Tagging
from morphgrid.pipeline.units.settings import Unit
from morphgrid.report.results import OUTSIDE


class Cell(NamedTuple):
    """One recogniser of the grid, as the names of its acoustic model, unit, LM and rescorings."""

    am: str
    """Empty in a study of text alone."""
    unit: str
    lm: str
    rescoring: tuple[str, ...] = ()

    @property
    def system(self) -> str:
        """The cell's name without its acoustic model, such as word.kn3."""
        return ".".join(filter(None, [self.unit, self.lm, "+".join(self.rescoring)]))

    @property
    def name(self) -> str:
        return f"{self.am}.{self.system}" if self.am else self.system

    @property
    def base(self) -> "Cell":
        """The cell whose lattices this one rescores."""
        return self._replace(rescoring=())


class OutsideCell(NamedTuple):
    """An outside recogniser, with the rescorings of its N-best lists if there are any."""

    recogniser: str
    rescoring: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return ".".join(filter(None, [OUTSIDE, self.recogniser, "+".join(self.rescoring)]))

    @property
    def base(self) -> "OutsideCell":
        """The cell whose lists this one rescores."""
        return self._replace(rescoring=())


class Combined(NamedTuple):
    """A row of the results that combines several systems."""

    label: str
    """Its name under `combinations`."""
    members: Sequence[Cell | OutsideCell]
    method: str
    rescoring: Sequence[str]
    nbest: int

    @property
    def models(self) -> list[str]:
        """The names of the acoustic models and outside recognisers that its members use."""
        return list(
            dict.fromkeys(cell.am if isinstance(cell, Cell) else cell.recogniser for cell in self.members)
        )


@dataclass(frozen=True)
class Study:
    language: str
    replacements: Path | None
    seeds: Seeds
    replicates: int
    sets: Sequence[str]
    """The sets that are recognised: dev, then the test sets."""
    speech: Speech | None
    references: References | None
    simulation: Simulation | None
    held_out: HeldOut | None
    """Only for a study of text alone."""
    text: Text
    lexicon: Lexicon
    features: Features
    acoustic: Acoustic | None
    tagging: Tagging
    units: Mapping[str, Unit]
    sampled_units: Mapping[str, str]
    """Maps each unit that is trained on a sample of `text.words` to the same unit of the whole text."""
    lms: Mapping[str, LanguageModel]
    rescoring: Mapping[str, Rescoring]
    used_rescoring: Sequence[str]
    """The names of the rescorings that a cell, an outside recogniser or a combination uses."""
    decoding: Decoding
    cells: Sequence[Cell]
    combinations: Mapping[str, Combined]
    """The combinations, by the names of their rows in the results."""
    outside: Mapping[str, Outside]
    outside_cells: Sequence[OutsideCell]
    outside_columns: Mapping[str, str]
    statistics: Statistics
    tables: Mapping[str, Table]
    published: Mapping[str, Published]

    @property
    def draws_text(self) -> bool:
        """Whether dev and test are drawn from the LM text, in a study of text alone."""
        return bool(self.held_out and not self.held_out.texts)

"""What is to be planned: a recipe whose sweeps and grid have been resolved into entries and cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from morphgrid.pipeline.acoustic.settings import Acoustic
from morphgrid.pipeline.data.settings import Features, Lexicon, Simulation, Text
from morphgrid.pipeline.data.speech_settings import Speech
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.lms.settings import LanguageModel
from morphgrid.pipeline.rescoring.settings import Rescoring
from morphgrid.pipeline.results.settings import Published, Statistics, Table
from morphgrid.pipeline.tagging.settings import Tagging
from morphgrid.pipeline.units.settings import Unit


class Cell(NamedTuple):
    am: str
    unit: str
    lm: str
    rescoring: tuple[str, ...] = ()

    @property
    def system(self) -> str:
        return ".".join(filter(None, [self.unit, self.lm, "+".join(self.rescoring)]))

    @property
    def name(self) -> str:
        return f"{self.am}.{self.system}"

    @property
    def base(self) -> "Cell":
        """The cell whose lattices this one rescores."""
        return self._replace(rescoring=())


@dataclass(frozen=True)
class Study:
    language: str
    replacements: Path | None
    seed: int
    sets: Sequence[str]
    """Those that are recognised: dev, then the test sets."""
    speech: Speech | None
    simulation: Simulation | None
    text: Text
    lexicon: Lexicon
    features: Features
    acoustic: Acoustic | None
    tagging: Tagging
    units: Mapping[str, Unit]
    lms: Mapping[str, LanguageModel]
    rescoring: Mapping[str, Rescoring]
    decoding: Decoding
    cells: Sequence[Cell]
    combinations: Mapping[str, Sequence[Cell]]
    """The members of each row that combines cells, by the row's name."""
    outside: Mapping[str, Mapping[str, Path]]
    outside_columns: Mapping[str, str]
    statistics: Statistics
    tables: Mapping[str, Table]
    published: Mapping[str, Published]

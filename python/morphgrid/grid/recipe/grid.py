"""The grid, and the cells that it stands for."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field

from morphgrid.grid.recipe.fields import Name, Section, Several
from morphgrid.grid.recipe.variants import Swept, members

MOST_CELLS = 2000
Together = Annotated[
    list[Name], BeforeValidator(lambda value: value.split("+") if isinstance(value, str) else value)
]


class Block(Section):
    acoustic_models: Several[Name] = Field([], description="By default, all of `acoustic.decode`.")
    units: Several[Name] = Field([], description="By default, every unit.")
    lms: Several[Name] = Field([], description="By default, every language model.")
    rescoring: Several[Together] = Field(
        [], description="Each adds a cell on top of every unit and LM here; `a+b` applies two together."
    )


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


def block_cells(
    block: Block,
    models: Sequence[str],
    units: Mapping[str, Swept],
    lms: Mapping[str, Swept],
    rescoring: Mapping[str, Swept],
) -> Iterator[Cell]:
    added = [
        names for together in block.rescoring for names in product(*(members(rescoring, n) for n in together))
    ]
    for am, unit, lm, names in product(
        block.acoustic_models or models,
        [member for name in block.units or units for member in members(units, name)],
        [member for name in block.lms or lms for member in members(lms, name)],
        [(), *added],
    ):
        yield Cell(am, unit, lm, names)

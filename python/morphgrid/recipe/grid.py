"""The grid, and the cells that it stands for."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import TypeVar

from pydantic import Field

from morphgrid.pipeline.data.settings import SampleSizes, sample_suffix
from morphgrid.pipeline.rescoring.settings import Together
from morphgrid.pipeline.study import Cell
from morphgrid.settings.fields import Name, Section, Several
from morphgrid.settings.variants import Swept

MOST_CELLS = 2000


class Block(Section):
    acoustic_models: Several[Name] = Field(
        [], description="The acoustic models. By default, all that `acoustic.decode` lists."
    )
    units: Several[Name] = Field([], description="Names from `units`. By default, all of them.")
    lms: Several[Name] = Field([], description="Names from `lms`. By default, all of them.")
    text_words: SampleSizes = Field(
        [], description="Sample sizes from `text.words`. By default, all of them."
    )
    rescoring: Several[Together] = Field(
        [],
        description="Names from `rescoring`. Each adds a rescored cell for every cell of this block. Write "
        "`a+b` to apply two together.",
    )


Entry = TypeVar("Entry", bound=Swept)


def swept(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """Return the entries by name, with each sweep replaced by its members."""
    return {
        name + suffix: member
        for name in entries
        for suffix, member in entries[name].variants("sweep").items()
    }


def members(entries: Mapping[str, Swept], name: str) -> list[str]:
    """Return the names that a name in the grid stands for: the members of a sweep, or just that name."""
    return [name + suffix for suffix in entries[name].variants("sweep")] if name in entries else [name]


def stacks(wanted: Sequence[Sequence[str]], rescoring: Mapping[str, Swept]) -> list[tuple[str, ...]]:
    """Return the tuples of rescorings to apply: the empty one, then each wanted, with sweeps expanded."""
    return [(), *(stack for names in wanted for stack in product(*(members(rescoring, n) for n in names)))]


def block_cells(
    block: Block,
    models: Sequence[str],
    units: Mapping[str, Swept],
    lms: Mapping[str, Swept],
    rescoring: Mapping[str, Swept],
    sizes: Sequence[int | str],
) -> Iterator[Cell]:
    """Yield a cell for every combination in a block."""
    for am, unit, size, lm, names in product(
        block.acoustic_models or models,
        [member for name in block.units or units for member in members(units, name)],
        block.text_words or sizes or ["all"],
        [member for name in block.lms or lms for member in members(lms, name)],
        stacks(block.rescoring, rescoring),
    ):
        yield Cell(am, unit + sample_suffix(size), lm, names)

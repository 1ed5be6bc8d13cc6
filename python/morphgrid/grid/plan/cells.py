"""The cells of a recipe's grid."""

from itertools import product
from typing import NamedTuple

from morphgrid.grid.recipe.schema import Recipe


class Cell(NamedTuple):
    am: str
    unit: str
    lm: str
    rescoring: str = ""

    @property
    def name(self) -> str:
        return ".".join(filter(None, self))

    @property
    def base(self) -> "Cell":
        """The cell whose N-best lists this one rescores."""
        return self._replace(rescoring="")


def cells(recipe: Recipe) -> list[Cell]:
    models = recipe.acoustic.decode or list(recipe.acoustic.models)[-1:]
    found = [
        Cell(*combination)
        for block in recipe.grid
        for combination in product(
            models, block.units or recipe.units, block.lms or recipe.lms, ["", *block.rescoring]
        )
    ]
    return list(dict.fromkeys(found))

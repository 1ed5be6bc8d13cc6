"""Entries that stand for several: `sweep` keeps them all, and `choose` keeps the best on dev."""

import math
import re
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import Field, ValidationError, field_validator, model_validator

from morphgrid.grid.recipe.fields import Section, located, mistake
from morphgrid.grid.recipe.tree import nearest

MOST_VARIANTS = 200
_AXES = ("sweep", "choose")
_FILES = ("arpa", "morphs", "words")


class Varied(Section):
    def variants(self, axis: str) -> dict[str, Self]:
        """By the suffix of their names, such as -4000-left. Without the axis, only itself."""
        values: dict[str, list[Any]] = getattr(self, axis, {})
        if not values:
            return {"": self}
        given = {key: getattr(self, key) for key in self.model_fields_set - {axis}}
        found = {}
        for chosen in product(*values.values()):
            names = (
                value.name.partition(".")[0] if isinstance(value, Path) else str(value) for value in chosen
            )
            suffix = "".join("-" + re.sub(r"[^A-Za-z0-9-]+", "_", name).strip("_") for name in names)
            found[suffix] = self.model_validate(given | dict(zip(values, chosen, strict=True)))
        return found

    @field_validator(*_AXES, check_fields=False)
    @classmethod
    def _files_located(cls, values: dict[str, list[Any]]) -> dict[str, list[Any]]:
        return {key: list(map(located, own)) if key in _FILES else own for key, own in values.items()}

    @model_validator(mode="after")
    def _variants_are_valid(self) -> Self:
        keys = [key for key in type(self).model_fields if key not in _AXES]
        for axis in _AXES:
            values = getattr(self, axis, {})
            for key in values:
                if key not in keys or not values[key]:
                    raise mistake(f"give a list of values for a key. {nearest(key, keys)}", axis, key)
            count = math.prod(map(len, values.values()))
            if count > MOST_VARIANTS:
                raise mistake(f"{count} variants are more than the limit of {MOST_VARIANTS}.", axis)
            try:
                if len(self.variants(axis)) < count:
                    raise mistake("two values would give one name.", axis)
            except ValidationError as error:
                problem = error.errors()[0]
                raise mistake(problem["msg"], axis, *problem["loc"][:1]) from None
        return self


class Swept(Varied):
    sweep: dict[str, list[Any]] = Field(
        {}, description="Values of other keys. Every combination is an entry of its own, `<name>-<values>`."
    )


class Chosen(Varied):
    choose: dict[str, list[Any]] = Field(
        {}, description="Values of other keys. Every combination is tried on dev, and the best is kept."
    )


Entry = TypeVar("Entry", bound=Swept)


def swept(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    return {
        name + end: one for name, entry in entries.items() for end, one in entry.variants("sweep").items()
    }


def members(entries: Mapping[str, Swept], name: str) -> list[str]:
    """The entries that a name stands for: all of a sweep, or the one of that name."""
    return [name + end for end in entries[name].variants("sweep")] if name in entries else [name]

"""Entries that stand for several: `sweep` keeps them all, and `choose` keeps the best on dev."""

import math
import re
from itertools import product
from pathlib import Path
from typing import Any, Self, get_args

from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic_core import PydanticCustomError

from morphgrid.errors import nearest
from morphgrid.settings.fields import Kind, Section, UserPath, located, mistake

MOST_VARIANTS = 200
_AXES = ("sweep", "choose")


class Varied(Section):
    """A section that may have the key `sweep` or `choose`."""

    def variants(self, axis: str) -> dict[str, Self]:
        """Return the entries that the key `axis` (`sweep` or `choose`) expands to, by name suffix.

        A suffix is made of the values, as in -4000-left. Without that key, the result is {"": self}.
        """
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
            found[suffix] = self.parse(given | dict(zip(values, chosen, strict=True)))
        return found

    @field_validator(*_AXES, check_fields=False)
    @classmethod
    def _files_located(cls, values: dict[str, list[Any]]) -> dict[str, list[Any]]:
        """Make the paths among the values absolute, while it is still known where they were written."""
        # A sweep over kinds may name the files of any of them.
        classes = map(cls.of, cls.kinds) if issubclass(cls, Kind) and "kind" in values else [cls]
        fields = [(key, field.annotation) for kind in classes for key, field in kind.model_fields.items()]
        files = {key for key, annotation in fields if annotation is Path or UserPath in get_args(annotation)}
        return {key: list(map(located, items)) if key in files else items for key, items in values.items()}

    @model_validator(mode="after")
    def _variants_are_valid(self) -> Self:
        keys = [key for key in type(self).model_fields if key not in _AXES]
        for axis in _AXES:
            values = getattr(self, axis, {})
            for key in values:
                # A sweep over kinds may set keys that only those kinds have.
                if not values[key] or key in _AXES or (key not in keys and "kind" not in values):
                    raise mistake(
                        f"give a list of values under one of this entry's keys. {nearest(key, keys)}",
                        axis,
                        key,
                    )
            count = math.prod(map(len, values.values()))
            if count > MOST_VARIANTS:
                raise mistake(f"{count} variants are more than the limit of {MOST_VARIANTS}.", axis)
            try:
                if len(self.variants(axis)) < count:
                    raise mistake(
                        "two of these values would give their entries the same name. Change one.", axis
                    )
            except ValidationError as error:
                problem = error.errors()[0]
                raise mistake(problem["msg"], axis, *problem["loc"][:1]) from None
            except PydanticCustomError as error:
                raise mistake(error.message(), axis) from None
        return self


class Swept(Varied):
    sweep: dict[str, list[Any]] = Field(
        {},
        description="Lists of values for the entry's other keys, each under its key. Every combination "
        "becomes an entry of its own, named `<name>-<values>`.",
    )


class Chosen(Varied):
    choose: dict[str, list[Any]] = Field(
        {},
        description="Lists of values for the entry's other keys, each under its key. Every combination is "
        "tried on dev, and the one with the fewest errors is kept.",
    )

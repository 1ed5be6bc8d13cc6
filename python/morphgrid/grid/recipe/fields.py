"""The building blocks of the schema."""

import re
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from morphgrid.grid.recipe.tree import Written, home_expanded, nearest
from morphgrid.ngram.names import MAX_ORDER


def mistake(message: str, *location: str | int) -> PydanticCustomError:
    """An error at `location`, below the section that raises it."""
    return PydanticCustomError("recipe", "{message}", {"message": message, "location": location})


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for key in data:
            if key not in cls.model_fields:
                raise mistake(f"unknown key. {nearest(key, list(cls.model_fields))}", key)
        return {key: value for key, value in data.items() if value is not None}

    def only_for(self, kind: str, kinds_by_key: dict[str, tuple[str, ...]]) -> None:
        """Refuse a key that this kind would ignore."""
        for key, kinds in kinds_by_key.items():
            if key in self.model_fields_set and kind not in kinds:
                raise mistake(f"'{kind}' has no use for this key; it is for {', '.join(kinds)}.", key)


def _name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", text):
        raise mistake("a name becomes a folder's: use up to 60 Latin letters, digits, - and _.")
    return text


def located(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    path = (value.folder if isinstance(value, Written) else Path()) / home_expanded(value)
    return path.resolve()


def _relative(pattern: str) -> str:
    if not pattern or Path(pattern).is_absolute() or ".." in Path(pattern).parts:
        raise mistake("give a path inside the data set or folder.")
    return pattern


T = TypeVar("T")
Name = Annotated[str, AfterValidator(_name)]
UserPath = Annotated[Path, BeforeValidator(located)]
"""Relative to the file in which it is written."""
InnerPath = Annotated[str, AfterValidator(_relative)]
Several = Annotated[list[T], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
"""A list, or its only item."""
Named = Annotated[
    dict[Name, T],
    BeforeValidator(
        lambda value: {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else value
    ),
]
Count = Annotated[int, Field(gt=0)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Order = Annotated[int, Field(ge=1, le=MAX_ORDER)]


class Located(Section):
    dataset: Name | None = Field(None, description="A data set in the `--data` folder.")
    path: UserPath | None = Field(None, description="A file or folder instead, relative to the recipe.")

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.dataset is None) == (self.path is None):
            raise mistake("give either `dataset` or `path`.")
        return self

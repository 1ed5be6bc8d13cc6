"""The base classes and field types from which the recipe's sections are built."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, ClassVar, Self, TypeVar, cast

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from morphgrid.errors import nearest


class Written(str):
    """A key or value, with the place where the user wrote it."""

    place: str
    """The place for error messages: file:line, or the command-line option."""
    folder: Path
    """The folder against which a relative path is resolved."""

    @classmethod
    def at(cls, text: str, place: str, folder: Path) -> Self:
        written = cls(text)
        written.place, written.folder = place, folder
        return written


def mistake(message: str, *location: str | int) -> PydanticCustomError:
    """Return a validation error to raise. `location` is the key path below the section that raises it."""
    return PydanticCustomError("recipe", "{message}", {"message": message, "location": location})


def known(names: Iterable[str], defined: Collection[str], where: str, *location: str | int) -> None:
    """Raise a `mistake` at `location` if a name is not among `defined`, which messages call `where`."""
    for name in names:
        if name not in defined:
            raise mistake(f"'{name}' is not in {where}. {nearest(name, defined)}", *location)


class Section(BaseModel):
    """A mapping in a recipe. An unknown key is an error, and a key set to null counts as not given."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for key in data:
            if key not in cls.model_fields:
                raise mistake(f"unknown key. {nearest(key, cls.model_fields)}", key)
        return {key: value for key, value in data.items() if value is not None}

    @classmethod
    def parse(cls, data: Any) -> Self:
        """Check a mapping of keys to values, and return it as settings."""
        return cls.model_validate(data)

    def only_for(self, kind: str, kinds_by_key: dict[str, tuple[str, ...]]) -> None:
        """Raise a `mistake` if a key was given that `kinds_by_key` allows only for other kinds."""
        for key, kinds in kinds_by_key.items():
            if key in self.model_fields_set and kind not in kinds:
                raise _unused(kind, key, kinds)


class Kind(Section):
    """A section whose key `kind` selects the subclass that defines its other keys."""

    kinds: ClassVar[Mapping[str, str]]
    """Each kind's class, as `module:Class`. It is imported only when it is needed."""
    needs_rules: ClassVar[bool] = False
    """Whether the kind works only in a language that morphgrid has rules for."""

    kind: str = Field(description="One of the kinds in the table above.")

    @classmethod
    def of(cls, kind: str) -> type[Self]:
        """Return the class of a kind."""
        return cast(type[Self], resolve_name(cls.kinds[kind]))

    @classmethod
    def parse(cls, data: Any) -> Self:
        if not isinstance(data, dict):
            return cls.model_validate(data)
        if (kind := data.get("kind")) is None:
            raise mistake("this key is required.", "kind")
        if str(kind) not in cls.kinds:
            raise mistake(f"'{kind}' is unknown. {nearest(kind, cls.kinds)}", "kind")
        kind_class, given = cls.of(kind), dict(data)
        for key in (key for key in data if key not in kind_class.model_fields):
            others = [name for name in cls.kinds if key in cls.of(name).model_fields]
            if others and given.pop(key) is not None:
                raise _unused(kind, key, others)
        return kind_class.model_validate(given)


def _unused(kind: str, key: str, kinds: Iterable[str]) -> PydanticCustomError:
    return mistake(f"'{kind}' has no use for this key. It is only for {', '.join(kinds)}.", key)


def gathered(data: Any, under: str, keys: Collection[str]) -> Any:
    """Return a section's data with every entry that is not in `keys` moved into the mapping `under`.

    So `references: {dev: FILE}` can stand for `references: {sets: {dev: FILE}}`. Null entries are dropped.
    """
    if not isinstance(data, dict) or not isinstance(inner := data.get(under) or {}, dict):
        return data
    moved = inner | {key: value for key, value in data.items() if key not in keys}
    kept = {key: value for key, value in data.items() if key in keys}
    return kept | {under: {key: value for key, value in moved.items() if value is not None}}


def _name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", text):
        raise mistake(
            "this name is used for a folder, so it may have only up to 60 Latin letters, digits, - and _."
        )
    return text


def home_expanded(text: str) -> Path:
    """Expand ~ in a path. ~name stays as it is where there is no such user."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def located(value: Any) -> Any:
    """Make a path absolute, by resolving it against the folder of the file in which it was written."""
    if not isinstance(value, str):
        return value
    path = (value.folder if isinstance(value, Written) else Path()) / home_expanded(value)
    return path.resolve()


def _relative(pattern: str) -> str:
    if not pattern or Path(pattern).is_absolute() or ".." in Path(pattern).parts:
        raise mistake("give a relative path that stays inside the data set or folder.")
    return pattern


T = TypeVar("T")
Name = Annotated[str, AfterValidator(_name)]
UserPath = Annotated[Path, BeforeValidator(located)]
"""A path, which is resolved against the folder of the file in which it is written."""
InnerPath = Annotated[str, AfterValidator(_relative)]
"""A path or glob pattern within a data set."""
Several = Annotated[list[T], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
"""A list. A single item may be written without brackets."""
Named = Annotated[
    dict[Name, T],
    BeforeValidator(
        lambda value: {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else value
    ),
]
"""Entries under names of the user's choice. An entry set to null is dropped."""
Count = Annotated[int, Field(gt=0)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]

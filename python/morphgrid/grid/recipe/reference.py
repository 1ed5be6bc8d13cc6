"""The page of recipe keys: `python -m morphgrid.grid.recipe.reference > docs/recipe-keys.md`."""

import json
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from morphgrid.grid.recipe.fields import Section
from morphgrid.grid.recipe.schema import Recipe

_OPENING = """# Recipe keys

Every key of a [recipe](recipes.md). `<name>` is a name of your choice, and `<n>` an item of a list.
This page is written by `python -m morphgrid.grid.recipe.reference`."""


def page() -> str:
    return "\n\n".join([_OPENING, *_tables(Recipe, ())]) + "\n"


def _tables(section: type[Section], path: tuple[str, ...], about: str | None = None) -> Iterator[str]:
    rows, inner = [], []
    for key, field in section.model_fields.items():
        if found := next(_sections(field.annotation, (*path, key)), None):
            inner.append((*found, field.description))
            continue
        default = (
            "required"
            if field.is_required()
            else ""
            if field.default in (None, [], {})
            else _shown(field.default)
        )
        values = ", ".join(map(_shown, _choices(field.annotation)))
        rows.append(f"| `{key}` | {default} | {field.description}{f' Values: {values}.' if values else ''} |")
    yield f"## `{'.'.join(path)}`" if path else "## The top level"
    yield from filter(None, [about])
    if rows:
        yield "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows])
    for arguments in inner:
        yield from _tables(*arguments)


def _sections(annotation: Any, path: tuple[str, ...]) -> Iterator[tuple[type[Section], tuple[str, ...]]]:
    origin = get_origin(annotation)
    if origin is None and isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation, path
    for argument in get_args(annotation):
        yield from _sections(argument, (*path, *{dict: ["<name>"], list: ["<n>"]}.get(origin, ())))


def _choices(annotation: Any) -> Iterator[str]:
    for argument in get_args(annotation):
        yield from [argument] if get_origin(annotation) is Literal else _choices(argument)


def _shown(value: object) -> str:
    return (
        "`"
        + json.dumps(getattr(value, "pattern", value), ensure_ascii=False)
        .replace('"', "")
        .replace("\\\\", "\\")
        .replace("|", "\\|")
        + "`"
    )


if __name__ == "__main__":
    print(page(), end="")

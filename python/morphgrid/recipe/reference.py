"""The page of recipe keys: `python -m morphgrid.recipe.reference > docs/recipe-keys.md`."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from morphgrid.recipe.schema import Recipe
from morphgrid.settings.fields import Kind, Section

_OPENING = """# Recipe keys

Every key of a [recipe](recipes.md). `<name>` is a name of your choice, and `<n>` an item of a list.
This page is written by `python -m morphgrid.recipe.reference`."""


def page() -> str:
    """Return the page, as Markdown."""
    return "\n\n".join([_OPENING, *_tables(Recipe, ())]) + "\n"


def _tables(section: type[Section], path: tuple[str, ...], about: str | None = None) -> Iterator[str]:
    kinds = {kind: section.of(kind) for kind in section.kinds} if issubclass(section, Kind) else {}
    rows, inner = defaultdict[str, list[str]](list), {}
    for kind, holder in {"": section, **kinds}.items():
        for key, field in holder.model_fields.items():
            if found := next(_sections(field.annotation, (*path, key)), None):
                inner[key] = (*found, field.description)
            elif not kind or key not in section.model_fields:
                rows[_row(key, field)] += [f"`{kind}`"] * bool(kind)
    yield f"## `{'.'.join(path)}`" if path else "## The top level"
    yield from filter(None, [about])
    if kinds:
        described = (f"| `{kind}` | {str(own.__doc__).splitlines()[0]} |" for kind, own in kinds.items())
        yield "\n".join(["| Kind | What it is |", "|---|---|", *described])
        lines = (f"{row} {', '.join(users) or 'All'} |" for row, users in rows.items())
        yield "\n".join(["| Key | Default | Meaning | Kinds |", "|---|---|---|---|", *lines])
    elif rows:
        yield "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows])
    for arguments in inner.values():
        yield from _tables(*arguments)


def _row(key: str, field: FieldInfo) -> str:
    default = "required"
    if not field.is_required():
        default = "" if field.default in (None, "", [], {}) else _shown(field.default)
    values = ", ".join(map(_shown, _choices(field.annotation)))
    return f"| `{key}` | {default} | {field.description}{f' Values: {values}.' if values else ''} |"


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
    text = json.dumps(getattr(value, "pattern", value), ensure_ascii=False)
    return "`" + text.replace('"', "").replace("\\\\", "\\").replace("|", "\\|") + "`"


if __name__ == "__main__":
    print(page(), end="")

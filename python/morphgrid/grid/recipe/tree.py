"""A recipe as nested mappings whose every key and value remembers where it was written.

Values stay text until the schema reads them, so `005` remains a speaker's name and `no` a language's.
"""

import os
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import count
from pathlib import Path
from typing import Any, Self

import yaml

from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.resources import ROOT

DEEPEST = 20
MOST_VALUES = 100_000
Tree = dict[str, Any]


class Written(str):
    place: str
    """file:line, or the option."""
    folder: Path
    """What a relative path is relative to."""

    @classmethod
    def at(cls, text: str, place: str, folder: Path) -> Self:
        written = cls(text)
        written.place, written.folder = place, folder
        return written


def nearest(name: object, names: Sequence[str]) -> str:
    """The end of a message about a wrong name."""
    close = get_close_matches(str(name).lower(), names, n=1, cutoff=0)
    return f"Did you mean '{close[0]}'? Valid: {', '.join(names)}." if close else "None is defined."


def home_expanded(text: str) -> Path:
    """~name stays as it is where there is no such user."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def find_recipe(name: str, folder: Path) -> Path:
    shipped = {path.stem: path for path in sorted((ROOT / "recipes").glob("*.yaml"))}
    if name in shipped:
        return shipped[name]
    path = folder / home_expanded(name)
    if not path.is_file():
        raise UserError(f"There is no recipe or file '{name}'. {nearest(Path(name).stem, list(shipped))}")
    return path.resolve()


def read_tree(path: Path, extending: tuple[Path, ...] = ()) -> Tree:
    """The file, laid over the recipes that it extends."""
    if path in extending:
        raise UserError(f"{path} extends itself.")
    tree = _parse("\n".join(read_lines(path, ["cp1251"])), str(path), path.parent, numbered=True)
    if not isinstance(tree, dict):
        raise UserError(f"{path}: a recipe is a mapping of keys to values, such as `language: ru`.")
    parents = tree.pop("extends", None) or []
    base: Tree = {}
    for parent in parents if isinstance(parents, list) else [parents]:
        if not isinstance(parent, str):
            raise UserError(f"{path}: `extends` takes a recipe's name or file, or a list of them.")
        base = merged(base, read_tree(find_recipe(parent, path.parent), (*extending, path)))
    return merged(base, tree)


def merged(base: Tree, over: Tree) -> Tree:
    """Mappings merge key by key, `null` removes a key, and anything else replaces."""
    result = dict(base)
    for key, value in over.items():
        if value is None and key in result:
            del result[key]
        elif isinstance(value, dict):
            result[key] = merged(result[key] if isinstance(result.get(key), dict) else {}, value)
        else:
            result[key] = value
    return result


def with_setting(tree: Tree, setting: str) -> Tree:
    """Apply `key.path=value`. A number in the path picks an item of a list, counting from 0."""
    place = f"--set {setting}"
    path, equals, text = setting.partition("=")
    if not equals or not all(path.split(".")):
        raise UserError(f"{place}: expected key.path=value.")
    value = _parse(text, place, Path.cwd(), numbered=False)

    def applied(node: Any, keys: list[str]) -> Any:
        key, *rest = keys
        if isinstance(node, list):
            if not key.isdecimal() or int(key) >= len(node):
                raise UserError(f"{place}: '{key}' stands for an item of a list: give 0 to {len(node) - 1}.")
            item = applied(node[int(key)], rest) if rest else value
            return [*node[: int(key)], *([] if item is None else [item]), *node[int(key) + 1 :]]
        node, key = node if isinstance(node, dict) else {}, Written.at(key, place, Path.cwd())
        if value is None and key not in node:
            raise UserError(f"{place}: there is no '{key}' to remove. {nearest(key, list(node))}")
        return node | {key: applied(node.get(key), rest)} if rest else merged(node, {key: value})

    return dict(applied(tree, path.strip().split(".")))


def place_of(tree: Tree, location: Sequence[str | int]) -> str:
    """Where the value at `location` was written, or else the nearest key above it."""
    node: Any = tree
    place = ""
    for step in location:
        if isinstance(node, dict) and step in node:
            place = getattr(next(key for key in node if key == step), "place", place)
        elif not (isinstance(node, list) and isinstance(step, int)):
            return place
        node = node[step]
    return str(getattr(node, "place", place))


def _parse(text: str, source: str, folder: Path, *, numbered: bool) -> Any:
    def place(mark: yaml.Mark | None) -> str:
        return f"{source}:{mark.line + 1}" if numbered and mark else source

    def build(node: Any, depth: int, built: Iterator[int]) -> Any:
        here = place(node.start_mark)
        if depth > DEEPEST or next(built) > MOST_VALUES:
            raise UserError(f"{here}: a recipe may nest {DEEPEST} deep and hold {MOST_VALUES:,} values.")
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else Written.at(node.value, here, folder)
        if isinstance(node, yaml.SequenceNode):
            return [build(item, depth + 1, built) for item in node.value]
        mapping: Tree = {}
        for key_node, value_node in node.value:
            key = build(key_node, depth + 1, built)
            if not isinstance(key, str):
                raise UserError(f"{place(key_node.start_mark)}: a key must be a name.")
            if key in mapping:
                raise UserError(f"{place(key_node.start_mark)}: the key '{key}' is given twice.")
            mapping[key] = build(value_node, depth + 1, built)
        return mapping

    try:
        root = yaml.compose(text.replace("\N{NO-BREAK SPACE}", " "), Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise UserError(f"{place(error.problem_mark)}: this is not YAML: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise UserError(f"{source}: this is not YAML: {error}") from error
    except RecursionError as error:
        raise UserError(f"{source}: a recipe may nest {DEEPEST} deep.") from error
    return None if root is None else build(root, 0, count())

"""Settings as nested mappings whose every key and value remembers where it was written.

Values stay text until the schema reads them, so `005` remains a speaker's name and `no` a language's.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from morphgrid.errors import UserError, nearest
from morphgrid.files import read_lines
from morphgrid.settings.fields import Section, Written

DEEPEST = 20
MOST_VALUES = 100_000
Tree = dict[str, Any]
Loaded = TypeVar("Loaded", bound=Section)


def read_tree(path: Path) -> Tree:
    """Read a YAML file of settings."""
    tree = _parse("\n".join(read_lines(path, ["cp1251"])), str(path), path.parent, numbered=True)
    if not isinstance(tree, dict):
        raise UserError(f"{path}: a recipe is a mapping of keys to values, such as `language: ru`.")
    return tree


def validated(schema: type[Loaded], tree: Tree, path: Path) -> Loaded:
    """Return the settings that a tree gives, or raise a UserError with the file and line of each mistake."""
    try:
        return schema.model_validate(tree)
    except ValidationError as error:
        raise UserError("\n".join(_described(problem, tree, path) for problem in error.errors())) from None
    except (OverflowError, RecursionError) as error:
        raise UserError(f"{path}: a regular expression is too large: {error}.") from None


def _described(problem: Any, tree: Tree, path: Path) -> str:
    """Turn one of pydantic's errors into a line of the form `place: key.path: message`."""
    context, value = problem.get("ctx", {}), problem["input"]
    location = [step for step in (*problem["loc"], *context.get("location", ())) if step != "[key]"]
    if problem["type"] == "literal_error":
        valid = re.findall("'(.*?)'", context["expected"])
        message = f"'{value}' is unknown. {nearest(value, valid)}"
    elif problem["type"] == "missing":
        message = "this key is required."
    elif problem["type"] in ("model_type", "dict_type"):
        message = "expected a mapping of keys to values here."
    elif problem["type"] != "recipe" and isinstance(value, str):
        message = f"{problem['msg']}, not '{value}'."
    else:
        message = problem["msg"]
    return f"{_place_of(tree, location) or path}: {'.'.join(map(str, location))}: {message}"


def merged(base: Tree, over: Tree) -> Tree:
    """Lay `over` on top of `base`: mappings merge by key, `null` removes a key, and all else replaces."""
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
    """Return the tree with one `key.path=value` applied. A number in the path is a list index, from 0."""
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


def _place_of(tree: Tree, location: Sequence[str | int]) -> str:
    """Return where the value at `location` was written, or else the nearest key above it."""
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
    """Parse YAML into a tree of `Written` strings. With `numbered`, each place includes its line number."""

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
        inherited: Tree = {}
        for key_node, value_node in node.value:
            if key_node.tag.endswith(":merge"):  # `<<: *anchor`. In a list, earlier anchors win.
                others = build(value_node, depth + 1, built)
                for other in others if isinstance(others, list) else [others]:
                    if not isinstance(other, dict):
                        raise UserError(f"{place(key_node.start_mark)}: `<<` takes keys with values.")
                    inherited |= {key: value for key, value in other.items() if key not in inherited}
                continue
            key = build(key_node, depth + 1, built)
            if not isinstance(key, str):
                raise UserError(f"{place(key_node.start_mark)}: a key must be a name.")
            if key in mapping:
                raise UserError(f"{place(key_node.start_mark)}: the key '{key}' is given twice.")
            mapping[key] = build(value_node, depth + 1, built)
        return {key: value for key, value in inherited.items() if key not in mapping} | mapping

    try:
        root = yaml.compose(text.replace("\N{NO-BREAK SPACE}", " "), Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise UserError(f"{place(error.problem_mark)}: this is not YAML: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise UserError(f"{source}: this is not YAML: {error}") from error
    except RecursionError as error:
        raise UserError(f"{source}: a recipe may nest {DEEPEST} deep.") from error
    return None if root is None else build(root, 0, count())

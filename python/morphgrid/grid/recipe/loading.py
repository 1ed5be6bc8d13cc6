"""Reading a recipe, and saying where it is wrong."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from morphgrid.errors import UserError
from morphgrid.grid.recipe.fields import Section
from morphgrid.grid.recipe.schema import Recipe
from morphgrid.grid.recipe.tree import Tree, nearest, place_of, read_tree, with_setting
from morphgrid.grid.recipe.variants import members

Loaded = TypeVar("Loaded", bound=Section)


def load_recipe(path: Path, settings: Sequence[str] = ()) -> Recipe:
    tree = read_tree(path)
    for setting in settings:
        tree = with_setting(tree, setting)
    recipe = validated(Recipe, tree, path)
    for setting in settings:
        _check_effect(recipe, setting)
    return recipe


def _check_effect(recipe: Recipe, setting: str) -> None:
    """A mistyped name would make a new entry that no cell uses, and leave the table as it was."""
    section, name, *_ = [*setting.partition("=")[0].strip().split("."), ""]
    if section in ("units", "lms", "rescoring") and name in (entries := getattr(recipe, section)):
        parts = (
            {"units": [cell.unit], "lms": [cell.lm], "rescoring": cell.rescoring} for cell in recipe.cells
        )
        in_cells = {one for part in parts for one in part[section]}
        used = [entry for entry in entries if in_cells.intersection(members(entries, entry))]
        if name not in used:
            raise UserError(f"--set {setting}: no cell of the grid uses '{name}'. {nearest(name, used)}")


def validated(schema: type[Loaded], tree: Tree, path: Path) -> Loaded:
    try:
        return schema.model_validate(tree)
    except ValidationError as error:
        raise UserError("\n".join(_described(problem, tree, path) for problem in error.errors())) from None
    except (OverflowError, RecursionError) as error:
        raise UserError(f"{path}: a regular expression is too large: {error}.") from None


def _described(problem: Any, tree: Tree, path: Path) -> str:
    context, value = problem.get("ctx", {}), problem["input"]
    location = [step for step in (*problem["loc"], *context.get("location", ())) if step != "[key]"]
    if problem["type"] == "literal_error":
        valid = re.findall("'(.*?)'", context["expected"])
        message = f"'{value}' is unknown. {nearest(value, valid)}"
    elif problem["type"] == "missing":
        message = "this key is required."
    elif problem["type"] in ("model_type", "dict_type"):
        message = "expected keys with values here."
    elif problem["type"] != "recipe" and isinstance(value, str):
        message = f"{problem['msg']}, not '{value}'."
    else:
        message = problem["msg"]
    return f"{place_of(tree, location) or path}: {'.'.join(map(str, location))}: {message}"

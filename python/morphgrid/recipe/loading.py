"""Finding and reading a recipe, with those that it extends and the changes of `--set`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from morphgrid.errors import UserError, nearest
from morphgrid.recipe.grid import members
from morphgrid.recipe.schema import Recipe
from morphgrid.resources import ROOT
from morphgrid.settings.fields import home_expanded
from morphgrid.settings.tree import Tree, merged, read_tree, validated, with_setting


def find_recipe(name: str, folder: Path) -> Path:
    """Return the file of a recipe, given a shipped recipe's name or a path relative to `folder`."""
    shipped = {path.stem: path for path in sorted((ROOT / "recipes").glob("*.yaml"))}
    if name in shipped:
        return shipped[name]
    path = folder / home_expanded(name)
    if not path.is_file():
        raise UserError(f"There is no recipe or file '{name}'. {nearest(Path(name).stem, list(shipped))}")
    return path.resolve()


def load_recipe(path: Path, settings: Sequence[str] = ()) -> Recipe:
    """Read and check a recipe. Each of `settings` is `key.path=value`."""
    tree = _extended(path, ())
    for setting in settings:
        tree = with_setting(tree, setting)
    recipe = validated(Recipe, tree, path)
    for setting in settings:
        _check_effect(recipe, setting)
    return recipe


def _extended(path: Path, extending: tuple[Path, ...]) -> Tree:
    """Read a recipe and merge it over those that it extends. `extending` are the files that led here."""
    if path in extending:
        raise UserError(f"{path} extends itself.")
    tree, base = read_tree(path), Tree()
    parents = tree.pop("extends", None) or []
    for parent in parents if isinstance(parents, list) else [parents]:
        if not isinstance(parent, str):
            raise UserError(f"{path}: `extends` takes a recipe's name or file, or a list of them.")
        base = merged(base, _extended(find_recipe(parent, path.parent), (*extending, path)))
    return merged(base, tree)


def _check_effect(recipe: Recipe, setting: str) -> None:
    """Refuse a `--set` of a unit, LM or rescoring that no cell uses.

    A mistyped name would otherwise make a new entry, and silently leave the results as they were.
    """
    section, name, *_ = [*setting.partition("=")[0].strip().split("."), ""]
    if section in ("units", "lms", "rescoring") and name in (entries := getattr(recipe, section)):
        uses: list[Mapping[str, Sequence[str]]] = [{"rescoring": recipe.used_rescoring}]
        unsampled = recipe.sampled_units
        uses += ({"units": [unsampled.get(cell.unit, cell.unit)], "lms": [cell.lm]} for cell in recipe.cells)
        uses += (recipe.all_rescoring[rescoring].uses() for rescoring in recipe.used_rescoring)
        in_cells = {entry for use in uses for entry in use.get(section, ())}
        used = [entry for entry in entries if in_cells.intersection(members(entries, entry))]
        if name not in used:
            raise UserError(f"--set {setting}: no cell of the grid uses '{name}'. {nearest(name, used)}")

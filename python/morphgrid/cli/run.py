"""Running a recipe."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from morphgrid.resources import ROOT


def run(context: typer.Context) -> None:
    """Run a recipe. The same as run.sh."""
    environment = os.environ | {"MORPHGRID_PYTHON": sys.executable}
    os.execvpe("bash", ["bash", str(ROOT / "run.sh"), *context.args], environment)


def stages(
    numbers: list[int],
    recipe: str = "demo",
    exp: Path | None = None,
    data: Path = Path("downloads"),
    nj: Annotated[int | None, typer.Option(min=1)] = None,
    cmd: str = "local",
    settings: Annotated[list[str] | None, typer.Option("--set")] = None,
    dry_run: bool = False,
) -> None:
    """Run these stages. This is the second half of run.sh, which sets up first."""
    from morphgrid.grid import run as running
    from morphgrid.grid.recipe.loading import load_recipe
    from morphgrid.grid.recipe.tree import find_recipe

    path = find_recipe(recipe, Path.cwd())
    loaded = load_recipe(path, settings or ())
    raise typer.Exit(running.run(loaded, exp or Path("exp", path.stem), data, numbers, cmd, nj, dry_run))

"""Commands for getting a corpus ready."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from morphgrid import toolchain
from morphgrid.errors import UserError
from morphgrid.files import write_lines


def init(
    corpus: Annotated[Path, typer.Argument(help="A folder of speech.")],
    language: Annotated[str, typer.Option(help="The language's code.")] = "ru",
    text: Annotated[
        list[Path] | None, typer.Option(help="A file or folder of LM text. May be repeated.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A new file. By default, standard output.")] = None,
) -> None:
    """Write a commented recipe for a corpus folder."""
    from morphgrid.grid.recipe.starter import starter

    recipe = starter(corpus, language, text or (), out and out.parent)
    if out is None:
        print(recipe, end="")
    elif out.exists():
        raise UserError(f"{out} exists. Choose another --out.")
    else:
        write_lines(out, recipe.splitlines())


def validate(
    recipe: Annotated[str, typer.Option(help="A shipped recipe's name, or a file.")] = "demo",
    data: Annotated[Path, typer.Option(help="Where data sets are kept.")] = Path("downloads"),
    settings: Annotated[list[str] | None, typer.Option("--set", help="key.path=value, as for a run.")] = None,
) -> None:
    """Check a recipe and its data, and report every problem."""
    from morphgrid.grid.recipe.loading import load_recipe
    from morphgrid.grid.recipe.tree import find_recipe
    from morphgrid.grid.validate import Validation

    loaded = load_recipe(find_recipe(recipe, Path.cwd()), settings or ())
    toolchain.activate()
    with TemporaryDirectory() as scratch:
        found = Validation(loaded, data, Path(scratch))
    print(*found.facts, sep="\n")
    if found.problems:
        raise UserError("\n".join([f"{len(found.problems)} problem(s) would stop a run:", *found.problems]))
    print("No problem would stop a run.", file=sys.stderr)

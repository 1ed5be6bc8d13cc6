"""Commands for getting a corpus ready."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from morphgrid import toolchain
from morphgrid.errors import UserError
from morphgrid.files import write_lines
from morphgrid.outputs import Kind, check_file, whole_file

_HEADER = "utterance\torigin\tfate\tcause"


def init(
    corpus: Annotated[Path, typer.Argument(help="A folder of speech.")],
    language: Annotated[
        str | None, typer.Option(help="The language's code. Russian and Polish are detected without it.")
    ] = None,
    text: Annotated[
        list[Path] | None, typer.Option(help="A file or folder of LM text. May be repeated.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A new file. By default, standard output.")] = None,
) -> None:
    """Write a commented recipe for a corpus folder."""
    from morphgrid.recipe.starter import starter

    if out:
        check_file(out, None)
    recipe, remarks = starter(corpus, language, text or (), out and out.parent)
    if out is None:
        print(recipe, end="")
    else:
        with whole_file(out) as partial:
            write_lines(partial, recipe.splitlines())
    print(*remarks, sep="\n", file=sys.stderr)


def validate(
    recipe: Annotated[str, typer.Option(help="A shipped recipe's name, or a file.")] = "demo",
    data: Annotated[Path, typer.Option(help="Where data sets are kept.")] = Path("downloads"),
    settings: Annotated[list[str] | None, typer.Option("--set", help="key.path=value, as for a run.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The list of utterances that are not used. By default, exp/<recipe>.left_out.tsv."),
    ] = None,
) -> None:
    """Check a recipe and its data, and report every problem."""
    from morphgrid.experiment.validate import Validation
    from morphgrid.recipe.loading import find_recipe, load_recipe

    path = find_recipe(recipe, Path.cwd())
    loaded, out = load_recipe(path, settings or ()), out or Path("exp", f"{path.stem}.left_out.tsv")
    check_file(out, Kind("a list from validate", rf"\A{_HEADER}\n"), [path])
    toolchain.activate()
    with TemporaryDirectory() as scratch:
        found = Validation(loaded.study(), data, Path(scratch))
    print(*found.facts, sep="\n")
    # An existing list is rewritten even if it is now empty, so that it never names corrected utterances.
    if found.listed or out.exists():
        try:
            with whole_file(out) as partial:
                write_lines(partial, [_HEADER, *found.listed])
            print(f"All {len(found.listed):,} utterances that are left out or not used are listed in {out}")
        except UserError as error:
            print(error, file=sys.stderr)
    if found.problems:
        raise UserError("\n".join([f"{len(found.problems)} problem(s) would stop a run:", *found.problems]))
    print("No problem would stop a run.", file=sys.stderr)

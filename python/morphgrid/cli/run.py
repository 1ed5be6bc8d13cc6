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
    from morphgrid.experiment.running import Run
    from morphgrid.report.results import read_results
    from morphgrid.report.terminal import ranked_table

    planned = Run(recipe, settings or (), exp, data, numbers, cmd, nj)
    if dry_run:
        reasons = planned.stale()
        for task in sorted(reasons, key=lambda task: task.stage):
            print(f"stage {task.stage}: {task.name}: {reasons[task]}")
        print(f"{len(reasons)} of {len(planned.wanted)} tasks would run.")
        return
    published, error = planned.start()
    for path in published.current if any(task.stage == 10 for task in planned.wanted) else ():
        if path.suffix == ".tsv":
            print(f"\n{ranked_table(read_results(path))}\nResults: {path}")
        else:
            print(f"Report:  {path}")
    for remark in (*published.remarks, *filter(None, [error])):
        print(f"\n{remark}", file=sys.stderr)
    raise typer.Exit(error.exit_status if error else 0)

"""A finished experiment, from which a cell is put to use."""

from pathlib import Path

from morphgrid.errors import UserError
from morphgrid.grid.experiment import Experiment
from morphgrid.grid.plan import data
from morphgrid.grid.plan.planner import Planner
from morphgrid.grid.recipe.grid import Cell
from morphgrid.grid.recipe.loading import load_recipe
from morphgrid.grid.recipe.tree import nearest
from morphgrid.report.results import ranked, read_results


class Finished:
    """Of several folds, the first one's models serve."""

    def __init__(self, exp: Path) -> None:
        if not (exp / "results.tsv").is_file():
            raise UserError(
                f"{exp} holds no finished experiment: it has no results.tsv. Run its recipe to the end."
            )
        self.root = Experiment(exp.resolve()).root
        self.recipe = load_recipe(exp / "recipe.json")
        if self.recipe.simulation:
            raise UserError(f"{exp} recognises letters, and has no acoustic model.")
        self.plan = Planner(self.recipe, ()).folds[0]
        if not (self.root / data.speech(self.plan).name / "dev/wav.scp").exists():
            raise UserError(f"{exp} was trained on a corpus's own features, which cannot be made from audio.")
        self.subset = self.plan.sets[-1]
        self.cells: dict[str, Cell] = {cell.name: cell for cell in self.recipe.cells}
        rows = read_results(exp / "results.tsv")
        failed = {row["cell"] for row in rows if row["status"] != "ok"}
        self.ranking = [name for name in ranked(rows) if name not in failed]

    def chosen(self, name: str | None) -> str:
        """The named cell, or the best on dev."""
        if name is not None and name not in self.ranking:
            raise UserError(f"{self.root} has no finished cell '{name}'. {nearest(name, self.ranking)}")
        return name or self.ranking[0]

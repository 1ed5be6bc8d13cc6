"""Opening a finished experiment, and finding the tasks behind its cells."""

from collections.abc import Callable
from pathlib import Path

from morphgrid.engine.task import Task, with_needs
from morphgrid.errors import UserError, nearest
from morphgrid.experiment import published
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.experiment.recorded import recorded_task
from morphgrid.pipeline.decoding.first_pass import Recognise
from morphgrid.pipeline.planner import DATA
from morphgrid.pipeline.rescoring.plan import RescoringPlan
from morphgrid.pipeline.units.inventory import BuildInventory
from morphgrid.recipe.loading import load_recipe
from morphgrid.report import OUT_OF_DATE
from morphgrid.report.results import BY_FOLD, ranked


class Finished:
    """A finished experiment, opened for reading. `notes` holds remarks to show the user.

    With folds, the first fold's models are used unless another fold is named.
    """

    def __init__(self, exp: Path) -> None:
        rows = published.finished_rows(exp)
        self.store = ExperimentFolder(exp.resolve())
        self.root = self.store.root
        why = rows[0].get(OUT_OF_DATE)
        self.notes = [f"The results in {exp} are out of date. {why}"] if why else []
        self._replaced = published.replaced_tasks(self.store) if why else set()
        self.study = load_recipe((exp / published.OUTDATED if why else exp) / "recipe.json").study()
        self.plan = RescoringPlan(self.study).folds[0]
        self.folds = [fold.fold for fold in self.plan.whole.folds]
        self.subset = self.study.sets[-1]
        unusable = {BY_FOLD, *(row["cell"] for row in rows if row["status"] != "ok")}
        self.ranking = [name for name in ranked(rows) if name not in unusable]
        self._last_sets = {row["cell"]: row["set"] for row in rows if row["cell"] not in unusable}
        """Each finished cell's last set. An outside recogniser may lack some sets, and be in no ranking."""
        # Before release 0.3, all the cells of a unit shared one graph. Those that now get another graph have
        # no record of the first pass that the plan names.
        decoded = (cell for cell in self.study.cells if cell.am)
        cells = (cell for cell in decoded if cell.base == cell and cell.name in self.ranking)
        first_passes = {cell.name: self.plan.lattices(cell, self.subset).name for cell in cells}
        if affected := [cell for cell, name in first_passes.items() if not self.store.record(name)]:
            self.notes.append(
                f"The first pass of {', '.join(affected)} knew more than the cell's own language model, so "
                "its results may be too good. Run the recipe again with --stage 6."
            )

    def chosen(self, name: str | None) -> str:
        """Return the named cell, or by default the best on dev. Raise an error if it cannot be used."""
        self._refuse_text_alone()
        if name is not None and name not in self._last_sets:
            valid = dict.fromkeys([*self.ranking, *self._last_sets])
            raise UserError(f"{self.root} has no finished cell '{name}'. {nearest(name, valid)}")
        name = name or self.ranking[0]
        for task in self.tasks(name):
            if task.name in self._replaced:
                raise UserError(
                    f"{name} cannot be used: a later run replaced {task.name}, which it was made from. "
                    f"Finish that run, or undo it with: morphgrid run --exp {self.root} "
                    f"--recipe {self.root / published.OUTDATED}/recipe.json"
                )
        return name

    def hypotheses(self, cell: str, subset: str | None = None, fold: str | None = None) -> Task:
        """Return the task that wrote a cell's or combination's hypotheses, by default on the last set."""
        plain = {other.name: other.recogniser for other in self.study.outside_cells if not other.rescoring}
        folder = f"outside/{plain[cell]}" if cell in plain else f"rescore/{cell}"
        return recorded_task(self.store, f"{self._prefix(fold)}{folder}/{subset or self.subset}")

    def tasks(self, cell: str) -> list[Task]:
        """Return the tasks behind a cell's hypotheses, each after its inputs."""
        return with_needs([self.hypotheses(cell, self._last_sets[cell])])

    def best(self, suits: Callable[[str], object]) -> str | None:
        """Return the best cell on dev for which `suits` is true. Unranked outside systems are tried last."""
        return next(filter(suits, dict.fromkeys([*self.ranking, *self._last_sets])), None)

    def first_pass(self, cell: str) -> Recognise | None:
        """Return a cell's first pass on the last set, or for a combination that of its first member."""
        tasks = (task for task in self.tasks(cell) if isinstance(task, Recognise))
        return next((task for task in tasks if task.name.endswith(f"/{self.subset}")), None)

    def unit_folders(self, unit: str, fold: str | None = None) -> tuple[Path, Path]:
        """Return the folders of a unit's inventory and of its phones, in the first replicate."""
        if fold is not None and fold not in (folds := list(filter(None, self.folds))):
            raise UserError(f"{self.root} has no fold '{fold}'. {nearest(fold, folds)}")
        plan = self.plan.whole.folds[self.folds.index(fold) if fold else 0]
        names = {name: plan.inventory(name).name for name in self.study.units}
        if unit not in (built := [name for name, task in names.items() if self.store.record(task)]):
            raise UserError(f"{self.root} built no unit '{unit}'. {nearest(unit, built)}")
        inventory = recorded_task(self.store, names[unit])
        assert isinstance(inventory, BuildInventory)
        for task in (inventory, inventory.phones):
            if task.name in self._replaced or not task.path.is_dir():
                raise UserError(f"{task.path} has been removed or replaced. Run the recipe to the end.")
        return inventory.path, inventory.phones.path

    def data(self, fold: str | None = None) -> Path:
        """Return the folder that holds the Kaldi data directories: train, dev and the test sets."""
        return self.root / f"{self._prefix(fold)}{DATA}"

    def require_speech(self, *, audio: bool = False) -> None:
        """Raise an error if there is no acoustic model or, with `audio`, if it cannot decode recordings."""
        self._refuse_text_alone()
        if self.study.simulation:
            raise UserError(f"{self.root} recognises letters, and has no acoustic model.")
        if self.study.references:
            raise UserError(f"{self.root} was given transcripts and hypotheses, and has no acoustic model.")
        if audio and not (self.data() / "dev/wav.scp").exists():
            raise UserError(
                f"{self.root} was trained on a corpus's own features, which cannot be made from audio."
            )

    def _refuse_text_alone(self) -> None:
        if self.study.held_out:
            raise UserError(
                f"{self.root} compared text alone, and has no acoustic model or hypotheses. "
                "Its language models are in lm/, and `morphgrid segment` can use its units."
            )

    def _prefix(self, fold: str | None) -> str:
        return f"folds/{fold or self.folds[0]}/" if self.folds[0] else ""

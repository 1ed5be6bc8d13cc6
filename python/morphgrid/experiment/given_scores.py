"""A user's own scores for new recordings, which a rescoring of the kind `scores` needs."""

from collections.abc import Mapping
from pathlib import Path

from morphgrid.engine.task import Source, Task, with_needs
from morphgrid.errors import UserError, nearest
from morphgrid.pipeline import folders
from morphgrid.pipeline.rescoring.scores import ReadScores


class NewScores:
    """Points a cell's tasks that read the user's scores for `subset` at new files.

    `files` has a file for each rescoring's name, and `last` is the cell's last task.
    """

    def __init__(self, cell: str, last: Task, subset: str, files: Mapping[str, Path]) -> None:
        tasks = (task for task in with_needs([last]) if isinstance(task, ReadScores))
        readers = [task for task in tasks if task.name.split("/")[-3] == subset]
        names = sorted({task.rescoring for task in readers})
        for name in sorted(files.keys() - names):
            raise UserError(
                f"{cell} takes no scores called '{name}'. {nearest(name, names) * bool(names)}".strip()
            )
        self._cell, self._waiting = cell, [task for task in readers if task.rescoring not in files]
        for task in readers:
            if task.rescoring in files:
                task.file, task.fold = Source(files[task.rescoring].absolute()), ""
                task.command = f"morphgrid transcribe --cell {cell} --write-lists"

    def require_all(self) -> None:
        """Raise an error unless every rescoring has a new file. The run's files score other recordings."""
        if self._waiting:
            raise UserError(
                f"{self._cell} needs your scores for these recordings. Write its hypotheses with "
                "`transcribe --write-lists FILE`, add a score to each, and give them back with "
                f"`--scores {self._waiting[0].rescoring}=FILE`."
            )

    def lists(self) -> list[folders.Lists]:
        """Return the lists that still need scores, except those that depend on missing scores themselves."""
        if not self._waiting:
            raise UserError(f"{self._cell} needs no more scores from you, so it has no lists to write.")
        unscored = dict.fromkeys(task.lists for task in self._waiting)
        return [lists for lists in unscored if set(self._waiting).isdisjoint(with_needs([lists]))]

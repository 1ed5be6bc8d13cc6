"""Choosing among candidate models on dev. The task's folder becomes a copy of the winner's."""

import os
import shutil
from collections.abc import Mapping
from typing import TypedDict

from morphgrid.engine.task import Folder, Task
from morphgrid.files import read_json, write_json
from morphgrid.pipeline import folders


class Trial(TypedDict):
    """A candidate's folder, and its hypotheses on dev."""

    candidate: Folder
    trial: folders.Hypotheses


class Choose(Task):
    """Copy the candidate with the fewest errors on dev, and record the choice in choice.json."""

    trials: Mapping[str, Trial]

    def run(self) -> None:
        errors = {name: read_json(entry["trial"].tuning)["errors"] for name, entry in self.trials.items()}
        best = min(errors, key=errors.__getitem__)
        candidate = self.trials[best]["candidate"]
        shutil.copytree(candidate.path, self.path, copy_function=os.link, dirs_exist_ok=True)
        write_json(self.path / "choice.json", {"chosen": best, "dev_errors": errors})
        listed = ", ".join(f"{name} {count:g}" for name, count in errors.items())
        self.notes.append(f"chose {best}. Errors on dev: {listed}")


class ChooseAcousticModel(Choose, folders.ChosenModel):
    pass


class ChooseLm(Choose, folders.Lm):
    pass


class ChooseSmallLm(Choose, folders.SmallLm):
    pass

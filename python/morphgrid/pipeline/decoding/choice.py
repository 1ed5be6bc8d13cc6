"""A choice made on dev, frozen as a folder that stands in for the candidate chosen."""

import os
import shutil
from collections.abc import Mapping
from typing import TypedDict

from morphgrid.engine.task import Folder, Task
from morphgrid.files import read_json, write_json
from morphgrid.pipeline import folders


class Trial(TypedDict):
    candidate: Folder
    trial: folders.Hypotheses


class Choose(Task):
    trials: Mapping[str, Trial]

    def run(self) -> None:
        errors = {name: read_json(own["trial"].tuning)["errors"] for name, own in self.trials.items()}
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

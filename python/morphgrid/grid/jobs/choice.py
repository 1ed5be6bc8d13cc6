"""A choice made on dev, frozen as a folder that stands in for the candidate chosen."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from morphgrid.files import read_json, write_json


def choose(out: Path, trials: Mapping[str, Mapping[str, Path]]) -> list[str]:
    errors = {name: read_json(paths["trial"] / "tuning.json")["errors"] for name, paths in trials.items()}
    best = min(errors, key=errors.__getitem__)
    shutil.copytree(trials[best]["candidate"], out, copy_function=os.link, dirs_exist_ok=True)
    write_json(out / "choice.json", {"chosen": best, "dev_errors": errors})
    return [f"chose {best}. Errors on dev: {', '.join(f'{name} {n:g}' for name, n in errors.items())}"]

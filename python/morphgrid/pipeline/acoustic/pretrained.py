"""Stage 0: pretrained models. An experiment keeps its own copy, so that compute nodes need no network."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator

from morphgrid.engine.task import Source, Task
from morphgrid.neural.pretrained import copy_model, fetch
from morphgrid.pipeline import folders
from morphgrid.settings.fields import located

if TYPE_CHECKING:
    from morphgrid.pipeline.planner import Planner

MODELS = "sources/models"


def _name_or_folder(value: Any) -> Any:
    is_folder = isinstance(value, str) and value and (value[0] in "./~" or located(value).is_dir())
    return str(located(value)) if is_folder else value


ModelName = Annotated[str, BeforeValidator(_name_or_folder)]
"""A Hugging Face name, or else an absolute path."""


class FetchModel(Task, folders.Pretrained):
    cost, extra = 10, "neural"

    model: str | Source
    speech: bool = True

    def run(self) -> None:
        name = self.model if isinstance(self.model, str) else str(self.model.path.absolute())
        copy_model(fetch(name, speech=self.speech), self.path)


def fetched(plan: "Planner", model: str, *, speech: bool = True) -> folders.Pretrained:
    """Return the task that fetches a `ModelName`.

    For a folder, the task is named after the last part of the path, so it keeps its name if the folder moves.
    """
    is_folder = (path := Path(model)).is_absolute()
    name = re.sub(r"[^A-Za-z0-9_.@-]", "--", path.name if is_folder else model)
    namesakes: dict[tuple[str, bool], int] = plan.cache.setdefault((fetched, name), {})
    if (number := namesakes.setdefault((model, speech), len(namesakes) + 1)) > 1:
        name += f"+{number}"
    return plan.add(f"{MODELS}/{name}", FetchModel(model=Source(path) if is_folder else model, speech=speech))

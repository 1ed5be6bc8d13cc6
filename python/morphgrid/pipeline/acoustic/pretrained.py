"""Stage 0: pretrained models. An experiment keeps its own copy, so that compute nodes need no network."""

import hashlib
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

    def run(self) -> None:
        copy_model(
            fetch(self.model if isinstance(self.model, str) else str(self.model.path.absolute())), self.path
        )


def fetched(plan: "Planner", model: str) -> folders.Pretrained:
    """Return the task that fetches a `ModelName`."""
    if (path := Path(model)).is_absolute():
        name = f"{path.name}-{hashlib.sha256(bytes(path)).hexdigest()[:6]}"
        return plan.add(f"{MODELS}/{_plain(name)}", FetchModel(model=Source(path)))
    return plan.add(f"{MODELS}/{_plain(model)}", FetchModel(model=model))


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.@-]", "--", name)

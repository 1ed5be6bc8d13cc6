"""What someone needs in order to repeat a run."""

import platform
from collections.abc import Sequence
from typing import Any

from morphgrid.engine.code import release
from morphgrid.engine.store import Store, references
from morphgrid.engine.task import Task
from morphgrid.files import read_json
from morphgrid.pipeline import STAGES, folders
from morphgrid.recipe.schema import Recipe


def provenance(store: Store, recipe: Recipe, tasks: Sequence[Task]) -> dict[str, Any]:
    """Return the content of provenance.json: the recipe, versions, checksums and the cost of each stage.

    The versions come from the records of the up-to-date tasks, so they are those that really made the files.
    """
    records = {task: store.current[task] for task in tasks if task in store.current}
    versions, checksums = dict[str, set[str]](), dict[str, str]()
    for record in records.values():
        for name, version in record["code"].items():
            kind, _, package = name.partition(":")
            if kind in ("package", "kaldi", "setting"):
                versions.setdefault(package or kind, set()).add(version)
        checksums |= {ref["$file"]: ref["digest"] for ref in references(record["fields"]) if "$file" in ref}
    models = [
        read_json(folders.Pretrained(store.root / t.name).origin)
        for t in records
        if isinstance(t, folders.Pretrained)
    ]
    for model in models:
        checksums["@".join(filter(None, [model["name"], model["revision"]]))] = model["sha256"]
    stages = []
    for number, name in enumerate(STAGES):
        in_stage = [record for task, record in records.items() if task.stage == number]
        row = {"stage": number, "name": name, "tasks": len(in_stage)}
        row["cpu_seconds"] = round(sum(record["cpu_seconds"] for record in in_stage), 1)
        row["peak_megabytes"] = max((record["peak_megabytes"] for record in in_stage), default=0)
        stages.append(row)
    return {
        "morphgrid": ", ".join(sorted({record["release"] for record in records.values()} | {release()})),
        "python": platform.python_version(),
        "versions": {name: ", ".join(sorted(found)) for name, found in sorted(versions.items())},
        "seed": recipe.seed,
        "seeds": recipe.seeds.resolved(recipe.seed)._asdict(),
        "checksums": checksums,
        "models": models,
        "stages": stages,
        "recipe": recipe.model_dump(mode="json"),
    }

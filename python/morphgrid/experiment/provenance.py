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
    """Describe a run by the records of its up-to-date tasks, so that it tells what really made them."""
    records = {task: store.current[task] for task in tasks if task in store.current}
    versions, checksums = dict[str, set[str]](), dict[str, str]()
    for record in records.values():
        for name, version in record["code"].items():
            kind, _, package = name.partition(":")
            if kind in ("package", "kaldi", "setting"):
                versions.setdefault(package or kind, set()).add(version)
        checksums |= {own["$file"]: own["digest"] for own in references(record["fields"]) if "$file" in own}
    models = [
        read_json(folders.Pretrained(store.root / t.name).origin)
        for t in records
        if isinstance(t, folders.Pretrained)
    ]
    checksums |= {"@".join(filter(None, [own["name"], own["revision"]])): own["sha256"] for own in models}
    stages = []
    for number, name in enumerate(STAGES):
        own = [record for task, record in records.items() if task.stage == number]
        row = {"stage": number, "name": name, "tasks": len(own)}
        row["cpu_seconds"] = round(sum(record["cpu_seconds"] for record in own), 1)
        row["peak_megabytes"] = max((record["peak_megabytes"] for record in own), default=0)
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

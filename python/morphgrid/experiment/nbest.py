"""The N-best lists of a finished cell."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from morphgrid.corpora.speech.prepared import pooled_name
from morphgrid.engine.task import Task
from morphgrid.errors import UserError, nearest
from morphgrid.experiment.finished import Finished
from morphgrid.files import read_json
from morphgrid.outputs import Kind
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.second_pass import SecondPass
from morphgrid.pipeline.rescoring.combination import Combine
from morphgrid.pipeline.rescoring.lists import MakeLists
from morphgrid.rescoring.nbest import NBest

EXPORT = Kind("a file of exported N-best lists", r'\A\{"utterance": .*"total": [^,]*\}\n')
"""An export's lines end with `total`. Lines with scores added do not, so that file is never overwritten."""


def lists_behind(last: Task, size: int) -> Sequence[folders.Lists]:
    """Return the N-best lists from which a task chose. For a second pass, the caller must still make them."""
    if isinstance(last, SecondPass):
        return [MakeLists(inventory=last.inventory, best=last, size=size)]
    return last.systems if isinstance(last, Combine) else [last] if isinstance(last, folders.Lists) else []


def nbest_rows(finished: Finished, cell: str, subset: str, scratch: Path) -> Iterator[dict[str, Any]]:
    """Yield each hypothesis of a set with its costs, ranked with the weights tuned on dev."""
    if subset not in (sets := finished.study.sets):
        raise UserError(f"{finished.root} recognised no set '{subset}'. {nearest(subset, sets)}")
    for fold in finished.folds:
        last = finished.hypotheses(cell, subset, fold)
        if len(behind := lists_behind(last, finished.study.decoding.nbest)) != 1:
            raise UserError(f"{cell} has no N-best lists of its own.")
        if isinstance(lists := behind[0], MakeLists):
            lists.make(scratch / fold)
        yield from rows_of(lists, fold)


def rows_of(lists: folders.Lists, fold: str = "") -> Iterator[dict[str, Any]]:
    """Yield each hypothesis of a folder of lists with its costs, the best of an utterance first."""
    nbest = NBest.load(lists.nbest)
    total = nbest.costs(read_json(lists.weights))
    costs = {"acoustic": nbest.acoustic, "graph": nbest.graph, "penalties": nbest.penalties}
    costs |= nbest.features | {"total": total}
    for row, (name, entries) in enumerate(nbest.lists.items()):
        for rank, column in enumerate(total[row, : len(entries)].argsort(kind="stable").tolist(), 1):
            words = " ".join(entries[column].words)
            labels = {"utterance": pooled_name(fold, name), "rank": rank, "words": words}
            yield labels | {key: float(table[row, column]) for key, table in costs.items()}


def json_lines(rows: Iterable[dict[str, Any]]) -> Iterator[str]:
    """Yield each hypothesis as a line of JSON."""
    return (json.dumps(row, ensure_ascii=False) for row in rows)

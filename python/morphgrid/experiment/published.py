"""The results at the top of an experiment folder, which stay until newer ones replace them."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from morphgrid.engine.store import Store
from morphgrid.engine.task import Task
from morphgrid.engine.whole import write_whole
from morphgrid.errors import UserError
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.experiment.provenance import provenance
from morphgrid.experiment.staleness import as_recorded
from morphgrid.files import read_json, write_json, write_lines
from morphgrid.pipeline.results.plan import RANKING, REPORT
from morphgrid.recipe.schema import Recipe
from morphgrid.report import OUT_OF_DATE
from morphgrid.report.results import as_text, read_results

RESULTS = "results.tsv"
PAGE = "report.html"
OUTDATED = "outdated"
"""While results.tsv is out of date, this folder keeps copies of its files, which a later run may replace."""
_DIGESTS = "digests.json"
_REPORT_NOTE = "OUT_OF_DATE.txt"


class Published(NamedTuple):
    current: list[Path]
    """Those of results.tsv and report.html that are up to date."""
    remarks: list[str]


def finished_rows(exp: Path) -> list[dict[str, str]]:
    """Return the rows of an experiment's results.tsv, or refuse a folder that has none."""
    if not (exp / RESULTS).is_file():
        raise UserError(
            f"{exp} holds no finished experiment: it has no results.tsv. Run its recipe to the end."
        )
    return read_results(exp / RESULTS)


def outdate(store: Store, tasks: Sequence[Task]) -> tuple[Store, str]:
    """Mark results.tsv and report.html as out of date if the tasks behind them have changed.

    Return the view of the store that `as_recorded` gives, and the reason to show the user.
    """
    recorded, change = as_recorded(store, tasks)
    why = f"A later run found that {change}. Run to stage 10 for new results."
    for name, mark in {RANKING: _outdate_results, REPORT: _outdate_page}.items():
        if not any(task.name == name for task in recorded.current):
            mark(store.root, why)
    return recorded, why


def publish(store: Store, recipe: Recipe, tasks: Sequence[Task]) -> Published:
    """Copy results.tsv and report.html to the top of the folder if they are current. Write the provenance.

    They can be current even if the run stopped before stage 10, for example when it undid an earlier change.
    """
    exp, remarks = store.root, []
    recorded, why = outdate(store, tasks)
    settled = {task.name for task in recorded.current}
    tops = {RANKING: exp / RESULTS, REPORT: exp / PAGE}
    current = {name: path for name, path in tops.items() if name in settled and (exp / name).is_dir()}
    if RANKING in current and (kept := _publish_results(exp)):
        remarks.append(f"Cells that had a result have failed. The earlier results are in {kept}.")
    write_json(exp / "provenance.json", record := provenance(recorded, recipe, tasks))
    if REPORT in current:
        from morphgrid.report.page import DRAFT, finished_page

        # The provenance is added here. If it were an input of the report's task, that would always be stale.
        draft = (exp / REPORT / DRAFT).read_text(encoding="utf-8")
        write_whole(exp / PAGE, finished_page(draft, exp.resolve().name, record))
        (exp / REPORT / _REPORT_NOTE).unlink(missing_ok=True)
    if old := [str(path) for name, path in tops.items() if name not in settled and path.exists()]:
        remarks.append(f"Kept, but out of date: {' and '.join(old)}. {why}")
    return Published(list(current.values()), remarks)


def _publish_results(exp: Path) -> Path | None:
    """Replace results.tsv. If a cell in the old one has now failed, keep a copy, and return its folder."""
    rows, kept = read_results(exp / RESULTS) if (exp / RESULTS).is_file() else [], None
    failed = {row["cell"] for row in read_results(exp / RANKING / RESULTS) if row["status"] != "ok"}
    if any(row["cell"] in failed and row["status"] == "ok" for row in rows):
        kept = next(folder for n in count(1) if not (folder := exp / f"earlier.{n}").exists())
        _outdate_results(exp, why := "Some of these cells failed in a later run.")
        _outdate_page(exp, why)
        kept.mkdir()
        for name in (RESULTS, PAGE, OUTDATED):
            with suppress(FileNotFoundError):
                (shutil.copytree if name == OUTDATED else shutil.copy)(exp / name, kept / name)
    write_whole(exp / RESULTS, (exp / RANKING / RESULTS).read_text(encoding="utf-8"))
    shutil.rmtree(exp / OUTDATED, ignore_errors=True)
    return kept


def _outdate_results(exp: Path, why: str) -> None:
    """Add the reason to every row of results.tsv, and copy its recipe, references and hypotheses aside."""
    if not (exp / RESULTS).is_file() or not (rows := read_results(exp / RESULTS)):
        return
    if OUT_OF_DATE not in rows[0]:
        files = {row[side] for row in rows for side in ("ref", "hyp")} | {"recipe.json", "provenance.json"}
        kept = {name: f"{OUTDATED}/{name}" for name in files if (exp / name).is_file()}
        for name, copy in kept.items():
            (exp / copy).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(exp / name, exp / copy)
        write_json(exp / OUTDATED / _DIGESTS, ExperimentFolder(exp).digests())
        rows = [row | {side: kept.get(row[side], "") for side in ("ref", "hyp")} for row in rows]
    marked = [row | {OUT_OF_DATE: why} for row in rows]
    write_whole(exp / RESULTS, as_text(marked[0], marked))


def _outdate_page(exp: Path, why: str) -> None:
    """Add the reason to the top of report.html, and to a note in the folder of its tables and plots."""
    if (exp / PAGE).is_file():
        from morphgrid.report.page import with_notice

        notice = f"This report is out of date. {why}"
        write_whole(exp / PAGE, with_notice((exp / PAGE).read_text(encoding="utf-8"), notice))
        if (exp / REPORT).is_dir():
            write_lines(exp / REPORT / _REPORT_NOTE, [notice])


def replaced_tasks(folder: ExperimentFolder) -> set[str]:
    """Return the names of the tasks whose files have changed since results.tsv went out of date."""
    exp = folder.root
    if not (exp / OUTDATED / _DIGESTS).is_file():
        raise UserError(f"The results in {exp} are out of date, and {OUTDATED}/ is gone. Run to stage 10.")
    then, now = read_json(exp / OUTDATED / _DIGESTS), folder.digests()
    return {name for name in then | now if then.get(name) != now.get(name)}

"""How a job tells the run what it made, when a cluster may have started it more than once.

Each copy of a job fills its own folder, which has a random name. The first copy to finish writes that name in
the job's outcome, which no later copy can replace. So the run never mixes the files of two copies.
"""

import json
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from morphgrid.engine.digests import Listing, file_names, listing
from morphgrid.engine.whole import write_whole
from morphgrid.errors import MorphgridError
from morphgrid.files import read_json, write_json

_SUCCESS = Path("done/outcome.json")
_FAILURE = "failure.json"


def new_out(job: Path) -> Path:
    """Create and return the output folder for one copy of the job, inside the job's folder."""
    out = job / f"out.{secrets.token_hex(8)}"
    out.mkdir()
    return out


def remove_outs(job: Path) -> None:
    """Remove the job's output folders. The outcome stays, so that a copy that starts later exits at once."""
    for out in job.glob("out.*"):
        shutil.rmtree(out, ignore_errors=True)


def report_success(job: Path, outcome: Mapping[str, Any]) -> bool:
    """Store the job's outcome unless it already has one, and return whether this copy's was kept."""
    offer = job / f"offer.{secrets.token_hex(8)}"
    write_json(offer / _SUCCESS.name, outcome)
    try:
        # Renaming a folder onto a non-empty one fails on every file system, so only one copy can win, and no
        # lock or hard link is needed.
        offer.rename(job / _SUCCESS.parent)
    except OSError:
        if not succeeded(job):
            raise
    # NFS can report an error for a rename that it has done, so the outcome itself says who was first.
    return bool(read_json(job / _SUCCESS)["out"] == outcome["out"])


def report_failure(job: Path, failure: Mapping[str, Any]) -> None:
    """Store why a copy failed. The failure is ignored if another copy succeeds."""
    write_whole(job / _FAILURE, json.dumps(failure))


def forget_failure(job: Path) -> None:
    """Delete a stored failure, because a new copy has started or the cluster knows the real cause."""
    (job / _FAILURE).unlink(missing_ok=True)


def succeeded(job: Path) -> bool:
    """Whether a copy of the job has finished its work."""
    return (job / _SUCCESS).exists()


def failed(job: Path) -> bool:
    """Whether a copy of the job has reported an error."""
    return (job / _FAILURE).exists()


def read_outcome(job: Path) -> dict[str, Any] | None:
    """Return the job's success, or else its failure, or None if it has reported neither."""
    for name in (_SUCCESS, _FAILURE):
        try:
            return dict(read_json(job / name))
        except (FileNotFoundError, ValueError):
            continue
    return None


def files_made(out: Path, known: Listing | None = None) -> Listing:
    """List a job's files, except its logs. Files that are unchanged since `known` are not read again."""
    return listing(out, file_names(out, skip="log"), known or {})


def check_files(out: Path, listed: Listing) -> None:
    """Raise an error unless the folder holds exactly the files that its job listed."""
    found = files_made(out, listed)
    for name in sorted(found.keys() | listed.keys()):
        if found.get(name, [])[3:] != listed.get(name, [])[3:]:
            raise MorphgridError(
                f"its file {name} was lost, added or changed after the job had ended. Run it again."
            )

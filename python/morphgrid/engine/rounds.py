"""Running a step that hands work out to a cluster several times, as each pass of training does.

In each round, a *leading job* runs the step until it calls `hand_out` (utils/jobs.sh), and ends there. One
job per shard then does the work that was handed out, and the next leading job continues with all their files.
Every job starts the step from the top, and the step skips what earlier rounds have done. Each job fills its
own folder, so it is safe for the cluster to start it twice.
"""

import os
import re
import shutil
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from morphgrid.engine.shards import HandOver

_JOBS = "scratch/jobs"


class Rounds:
    """One job's part in such a step."""

    def __init__(self, out: Path, done: int, shard: int, earlier: Sequence[Path]) -> None:
        """`done` counts the leading jobs so far. `earlier` has the last one's folder, then its shards'."""
        self._out, self.done, self._shard, self._earlier = out, done, shard, earlier

    def run(self, step: Callable[[], None], large: Collection[str]) -> None:
        """Copy in the earlier jobs' files and run the step. Raise HandOver if more jobs must follow.

        A file called NAME.SHARD is linked instead of copied if NAME is in `large`. The step must delete such
        a link before it writes that file again.
        """
        for number, folder in enumerate(self._earlier):
            for path in filter(Path.is_file, folder.rglob("*")):
                if self._is_wanted(path.relative_to(folder), number):
                    target = self._out / path.relative_to(folder)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.unlink(missing_ok=True)
                    if path.stem in large:
                        target.symlink_to(path.resolve())
                    else:
                        shutil.copyfile(path, target)
        os.environ["MORPHGRID_ROUND"] = str(self.done)
        step()
        if self._shard:
            raise HandOver
        if (jobs := self._out / _JOBS).exists():
            raise HandOver(int(jobs.read_text(encoding="utf-8")))

    def _is_wanted(self, name: Path, source: int) -> bool:
        """Whether this job needs a file of the job `source`: 0 for the leading job, or a shard's number."""
        owner = int(name.suffix[1:]) if re.fullmatch(r"\.\d+", name.suffix) else 0
        if name.parts[0] == "log":
            return not self._shard
        if source:
            return owner == source
        return name != Path(_JOBS) and (not self._shard or owner in (0, self._shard))

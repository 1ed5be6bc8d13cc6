"""Running a step that hands work out to a cluster's jobs several times on its way, as training does.

The step's leading job ends where the step calls `hand_out` (utils/jobs.sh). A job per shard does that part,
and the next leading job goes on with all their files. Each job runs the step from its top, and the step
skips what earlier rounds have done. Like any job, each fills a folder of its own, so it may be started twice.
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
        """`done` leading jobs have ended. `earlier` are the last one's folder, and then its shards'."""
        self._out, self.done, self._shard, self._earlier = out, done, shard, earlier

    def run(self, step: Callable[[], None], large: Collection[str]) -> None:
        """Run the step, and raise HandOver unless it has come to its end.

        The files that have one of the `large` names before their shard's number are linked, not copied. The
        step must delete such a file before it writes it anew.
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

    def _is_wanted(self, name: Path, maker: int) -> bool:
        """Whether this job takes a file from the leading job (0) or from that of a shard."""
        owner = int(name.suffix[1:]) if re.fullmatch(r"\.\d+", name.suffix) else 0
        if name.parts[0] == "log":
            return not self._shard
        if maker:
            return owner == maker
        return name != Path(_JOBS) and (not self._shard or owner in (0, self._shard))

"""Running a recipe, and using the experiment that it leaves."""

import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal

from morphgrid import toolchain
from morphgrid.api.inputs import PYTHON, Caller, File, as_path
from morphgrid.errors import UserError
from morphgrid.experiment.finished import Finished
from morphgrid.files import read_json, write_lines
from morphgrid.pipeline import STAGES

if TYPE_CHECKING:
    from pandas import DataFrame

    from morphgrid.experiment.transcribe import Transcription, Word


def run(
    recipe: File = "demo",
    exp: File | None = None,
    data: File = "downloads",
    set: Mapping[str, Any] | None = None,
    *,
    stage: int = 0,
    stop_stage: int = 10,
    nj: int | None = None,
    cmd: str = "local",
) -> "Experiment":
    """Run the stale tasks of a recipe, as run.sh does, and return the experiment.

    `recipe` is a shipped recipe's name or a file, and `set` changes its keys, as in {"lms.kn4.order": 5}.
    If tasks fail, the others finish first, and the error then lists the failures.
    """
    from morphgrid.experiment.running import Run

    if not 0 <= stage <= stop_stage < len(STAGES):
        raise UserError(
            f"Stages run from 0 to {len(STAGES) - 1}, and `stage` may not come after `stop_stage`."
        )
    if nj is not None and nj < 1:
        raise UserError("`nj` must be at least 1.")
    settings = [
        f"{key}={json.dumps(value, ensure_ascii=False, default=_plain)}" for key, value in (set or {}).items()
    ]
    folder, stages = None if exp is None else as_path(exp), range(stage, stop_stage + 1)
    planned = Run(os.fspath(recipe), settings, folder, as_path(data), stages, cmd, nj)
    toolchain.activate(install=True)
    published, error = planned.start()
    for remark in published.remarks:
        PYTHON.remark(remark)
    if error:
        raise error
    return Experiment(planned.exp)


def _plain(value: Any) -> object:
    """Turn a path, a range, or NumPy's number or array into what JSON can hold."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, Iterable) else str(value)


class Experiment:
    """An experiment folder, opened for reading. Where `cell` is None, the best cell on dev is used."""

    def __init__(self, path: File, *, caller: Caller = PYTHON) -> None:
        self._given, self.path, self._caller = as_path(path), as_path(path).absolute(), caller
        if not self.path.is_dir():
            raise UserError(f"{path} holds no finished experiment: there is no such folder.")

    def __repr__(self) -> str:
        return f"Experiment({str(self.path)!r})"

    @property
    def results(self) -> "DataFrame":
        """results.tsv, with a row per cell and set."""
        from morphgrid.report.frame import load_results

        return load_results(self.path)

    @property
    def cells(self) -> list[str]:
        """The finished cells and combinations, the best on dev first."""
        return self._open().ranking

    @property
    def provenance(self) -> dict[str, Any]:
        """provenance.json: the recipe, versions, checksums and costs of the last run."""
        if not (path := self.path / "provenance.json").is_file():
            raise UserError(f"{self.path} has no provenance.json. Run its recipe to the end.")
        return dict(read_json(path))

    def transcribe(
        self,
        recordings: File | Iterable[File],
        cell: str | None = None,
        scores: Mapping[str, File] | None = None,
    ) -> dict[str, str]:
        """Recognise audio files, and return each one's words by its name.

        `scores` has a file for each of the cell's rescorings of the kind `scores`. See `write_lists`.
        """
        with self._transcription(recordings, cell, " ", scores) as (names, transcription):
            return dict(zip(names, map(" ".join, transcription.words()), strict=True))

    def timed_words(
        self,
        recordings: File | Iterable[File],
        cell: str | None = None,
        scores: Mapping[str, File] | None = None,
    ) -> dict[str, list["Word"]]:
        """Recognise audio files, and return each one's words with their times and confidences."""
        with self._transcription(recordings, cell, "_", scores) as (names, transcription):
            return dict(zip(names, transcription.timed_words(), strict=True))

    def write_lists(
        self,
        recordings: File | Iterable[File],
        out: File,
        cell: str | None = None,
        scores: Mapping[str, File] | None = None,
    ) -> None:
        """Write the hypotheses of audio files that need your scores to the file `out`, as JSON lines.

        Add a score to each, and give the file to `transcribe` with the same recordings in the same order.
        """
        from morphgrid.experiment.nbest import EXPORT, json_lines
        from morphgrid.outputs import check_file, whole_file

        check_file(path := as_path(out), EXPORT)
        with (
            self._transcription(recordings, cell, " ", scores or {}) as (names, transcription),
            whole_file(path) as partial,
        ):
            write_lines(partial, json_lines(transcription.rows_to_score(names)))

    def nbest(self, cell: str | None = None, set: str = "test") -> "DataFrame":
        """Return a set's N-best lists: the utterance, the rank from 1, the words, and a column per cost."""
        from pandas import DataFrame

        from morphgrid.experiment.nbest import nbest_rows

        finished = self._open()
        with TemporaryDirectory() as scratch:
            return DataFrame(list(nbest_rows(finished, finished.chosen(cell), set, Path(scratch))))

    def export_nbest(self, out: File, cell: str | None = None, set: str = "test") -> str:
        """Write what `nbest` returns to the file `out` as JSON lines, and return the cell's name."""
        from morphgrid.experiment.nbest import EXPORT, json_lines, nbest_rows
        from morphgrid.outputs import check_file, whole_file

        finished, path = self._open(), as_path(out)
        chosen = finished.chosen(cell)
        check_file(path, EXPORT)
        with TemporaryDirectory() as scratch, whole_file(path) as partial:
            write_lines(partial, json_lines(nbest_rows(finished, chosen, set, Path(scratch))))
        return chosen

    def export(self, out: File, cell: str | None = None) -> str:
        """Write a cell into the new folder `out` as ordinary Kaldi folders, and return the cell's name."""
        from morphgrid.experiment.export import export

        finished = self._open()
        with _kaldi():
            return export(finished, cell, as_path(out))

    def align(
        self, out: File, format: Literal["ctm", "textgrid"], set: str | None = None, cell: str | None = None
    ) -> str:
        """Write the times of the reference transcripts' words and phones, and return a summary."""
        from morphgrid.acoustics import time_files
        from morphgrid.experiment.align import References

        if format not in ("ctm", "textgrid"):
            raise UserError(f"The format is 'ctm' or 'textgrid', not '{format}'.")
        finished = self._open()
        chosen, write = cell and finished.chosen(cell), time_files.writer(as_path(out), format)
        with _kaldi() as scratch:
            references = References(finished, chosen, set, scratch)
        self._remark(references.notes)
        if not references.placed:
            raise UserError("No utterance can be aligned, so nothing was written.")
        written = write(references.placed)
        return f"Aligned {len(references.placed)} of {references.total} utterances, and wrote {written}."

    @contextmanager
    def _transcription(
        self,
        recordings: File | Iterable[File],
        cell: str | None,
        space: str,
        scores: Mapping[str, File] | None,
    ) -> Iterator[tuple[list[str], "Transcription"]]:
        from morphgrid.experiment.recording_names import name_recordings
        from morphgrid.experiment.transcribe import Transcription

        files = [recordings] if isinstance(recordings, str | os.PathLike) else recordings
        finished, paths = self._open(), list(dict.fromkeys(map(as_path, files)))
        chosen, names = cell and finished.chosen(cell), name_recordings(finished, paths, space)
        given = None if scores is None else {name: as_path(file) for name, file in scores.items()}
        with _kaldi() as scratch:
            yield names, (transcription := Transcription(finished, chosen, paths, scratch, given))
        self._remark(transcription.notes)

    def _open(self) -> Finished:
        """Read the folder anew, since a run may have changed it."""
        finished = Finished(self._given if self._given.absolute() == self.path else self.path)
        self._remark(finished.notes)
        return finished

    def _remark(self, notes: Iterable[str]) -> None:
        for note in notes:
            self._caller.remark(note)


@contextmanager
def _kaldi() -> Iterator[Path]:
    """Set up Kaldi, and yield a scratch folder. Kaldi's messages are hidden, as an error quotes its cause."""
    toolchain.activate(install=True)
    with TemporaryDirectory() as scratch, redirect_stderr(io.StringIO()):
        yield Path(scratch)

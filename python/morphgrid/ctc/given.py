"""Posteriors that a user computed: finding each utterance's, and checking that they are its own."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from morphgrid.ctc.label_files import fitted
from morphgrid.ctc.labels import Columns
from morphgrid.ctc.posterior_files import as_matrix, entries, log_posteriors
from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.matrices import Matrix
from morphgrid.scoring.align import character_error_counts

MOST_LETTER_ERRORS = 0.7
"""The greedy output of another sentence, or under labels in another order, has more errors than this."""
_SLACK_SECONDS, _SLACK_SHARE = 0.3, 0.1
"""By the sum of these, an utterance's frames may last longer or shorter than its recording."""


class GivenPosteriors:
    """The posteriors in some files and folders, whose columns have the labels `names`."""

    def __init__(
        self,
        paths: Sequence[Path],
        names: Sequence[str],
        language: Language,
        blank: str | int | None = None,
        boundary: str | None = None,
    ) -> None:
        self._paths, self._place = paths, ", ".join(map(str, paths))
        for name, path, read in entries(paths):
            if len(sample := as_matrix(read(), len(names), f"{name} in {path}")):
                break
        else:
            raise UserError(f"{self._place}: there are no posteriors.")
        if (labels := fitted(names, sample)) is None:
            raise UserError(
                f"{path}: the posteriors of {name} have {sample.shape[1]} columns, but there are "
                f"{len(names)} labels. List one label for each column, in their order."
            )
        self._columns = Columns(labels, language, blank, boundary)
        self.labels = self._columns.labels

    def read(self, ids: Mapping[str, str], subset: str) -> Iterator[tuple[str, Matrix]]:
        """Yield the name and the log posteriors of each utterance of a set, in the order of the files.

        `ids` gives the utterance for each id that the files may use. All other ids are passed over.
        """
        found: dict[str, Path] = {}
        other = None
        for key, path, read in entries(self._paths):
            if (name := ids.get(key)) is None:
                other = other or key
                continue
            if name in found:
                raise UserError(f"{key} has posteriors twice, in {found[name]} and in {path}. Keep one.")
            found[name], origin = path, f"{key} in {path}"
            matrix = as_matrix(read(), self._columns.count, origin)
            if not len(matrix) or matrix.shape[1] != self._columns.count:
                raise UserError(
                    f"{origin} has {len(matrix)} frames of {matrix.shape[1]} columns. It needs at least one "
                    f"frame, and a column for each of the {self._columns.count} labels."
                )
            yield name, self._columns.reordered(log_posteriors(matrix, origin))
        if missing := sorted(set(ids.values()) - found.keys()):
            raise UserError(
                f"{self._place}: there are no posteriors for {len(missing):,} of the "
                f"{len(missing) + len(found):,} utterances of the set {subset}, such as {missing[0]}."
                + (f" Its ids are like {other}." if other and not found else "")
                + " Give each utterance's posteriors under its id."
            )


def frame_seconds(frames: Mapping[str, int], seconds: Mapping[str, float]) -> float:
    """Return the time from one frame to the next, and refuse posteriors that do not fit their recordings."""
    step = float(np.median([seconds[name] / count for name, count in frames.items()]))
    for name, count in frames.items():
        if abs(count * step - seconds[name]) > _SLACK_SECONDS + _SLACK_SHARE * seconds[name]:
            raise UserError(
                f"The posteriors of {name} have {count:,} frames, but at the other utterances' rate its "
                f"{seconds[name]:.1f} s would have {seconds[name] / step:,.0f}. They belong to another "
                "recording, or were saved with the padding of a batch."
            )
    # A model loses a frame or two at the edges, but its step is nearly always a multiple of 10 ms.
    return round(step, 2) if abs(round(step, 2) - step) < 0.05 * step else step


def check_spelling(greedy: Mapping[str, Sequence[str]], transcripts: Mapping[str, Sequence[str]]) -> None:
    """Refuse posteriors whose greedy output has next to nothing in common with the transcripts."""
    said, heard = ({name: ["".join(texts[name])] for name in transcripts} for texts in (transcripts, greedy))
    errors = sum(character_error_counts(said, heard).values())
    if errors > MOST_LETTER_ERRORS * sum(len(letters) for (letters,) in said.values()):
        name = max(transcripts, key=lambda name: min(len(transcripts[name]), 6))
        raise UserError(
            f"The posteriors do not spell what was said. For {name}, they give "
            f"'{' '.join(greedy[name])[:60]}' for '{' '.join(transcripts[name])[:60]}'. Check that the "
            "labels are in the order of the columns, and that each utterance has its own posteriors."
        )

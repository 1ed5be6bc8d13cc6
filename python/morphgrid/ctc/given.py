"""Posteriors that a user computed: finding each utterance's, and their frame rate."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.ctc.label_files import fitted
from morphgrid.ctc.labels import Columns
from morphgrid.ctc.posterior_files import as_matrix, entries, log_posteriors
from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.matrices import Matrix

_SLACK_SECONDS, _SLACK_SHARE = 0.3, 0.1
"""An utterance's frames may last longer or shorter than its recording by the sum of these two."""


def given_columns(
    path: Path,
    names: Sequence[str],
    language: Language,
    blank: str | int | None = None,
    boundary: str | None = None,
) -> Columns:
    """Return the columns of the posteriors in a file or folder, whose labels are `names`."""
    for name, file, read in entries(path):
        if not len(sample := as_matrix(read(), f"{name} in {file}")):
            continue
        if (labels := fitted(names, sample)) is None:
            raise UserError(
                f"{file}: the posteriors of {name} have {sample.shape[1]} columns, but there are "
                f"{len(names)} labels. Give a row for each frame, and list the columns' labels in order."
            )
        return Columns.named(labels, language, blank, boundary)
    raise UserError(f"{path} holds no posteriors.")


def read_given(
    paths: Mapping[str, Path], columns: Columns, speech: Transcripts, subset: str
) -> Iterator[tuple[str, Matrix]]:
    """Yield the name and the log posteriors of each utterance of a set, in the order of the files.

    `paths` has each set's file or folder. An utterance is found under its name, or under its original id in
    the corpus if that id is unambiguous in those files. Posteriors of other utterances are ignored.
    """
    path, wanted, width = paths[subset], speech.sets[subset], len(columns.spellings)
    pooled = list(paths.values()).count(path) > 1
    candidates = chain(*speech.sets.values()) if pooled else wanted
    given = {name: speech.given.get(name, [name])[0] for name in candidates}
    uses = Counter(given.values())
    names = {given[name]: name for name in wanted if uses[given[name]] == 1} | {name: name for name in wanted}
    found: dict[str, Path] = {}
    other = None
    for key, file, read in entries(path):
        if (name := names.get(key)) is None:
            other = other or key
            continue
        if name in found:
            raise UserError(f"{key} has posteriors twice, in {found[name]} and in {file}. Keep one.")
        found[name], origin = file, f"{key} in {file}"
        matrix = as_matrix(read(), origin)
        if not len(matrix) or matrix.shape[1] != width:
            raise UserError(
                f"{origin} has {len(matrix)} frames of {matrix.shape[1]} columns. It needs at least one "
                f"frame, and a column for each of the {width} labels."
            )
        yield name, columns.reordered(log_posteriors(matrix, origin))
    if missing := sorted(wanted.keys() - found.keys()):
        raise UserError(
            f"{path} has no posteriors for {len(missing):,} of the {len(wanted):,} utterances of the set "
            f"{subset}, such as {missing[0]}."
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

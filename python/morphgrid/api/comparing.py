"""Testing the cells of two experiments against each other."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from morphgrid.api.inputs import PYTHON, File, as_path
from morphgrid.errors import UserError
from morphgrid.experiment import compare as comparing

if TYPE_CHECKING:
    from pandas import DataFrame


def compare(
    exp1: File,
    exp2: File,
    *,
    cell1: str | Iterable[str] = (),
    cell2: str | Iterable[str] = (),
    all_pairs: bool = False,
    set: str = "test",
    by: Literal["sentence", "speaker"] = "sentence",
    seed: int = 0,
) -> "DataFrame":
    """Test cells of two finished experiments on the utterances that they share, and return a row per pair.

    By default, the pairs are the two winners and the cells of the same name. In each row, `cell` is from the
    first experiment, `other` is from the second, and the verdict says how `cell` compares with `other`.
    """
    from pandas import DataFrame

    if by not in ("sentence", "speaker"):
        raise UserError(f"`by` is 'sentence' or 'speaker', not {by!r}.")
    ours, theirs = ([cells] if isinstance(cells, str) else list(cells) for cells in (cell1, cell2))
    rows, notes = comparing.compare((as_path(exp1), as_path(exp2)), (ours, theirs), all_pairs, set, by, seed)
    for note in notes:
        PYTHON.remark(note)
    return DataFrame(rows, columns=list(comparing.COLUMNS))

"""Compare language-model units for speech recognition in highly inflected languages."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame


def load_results(exp: str | PathLike[str]) -> "DataFrame":
    """An experiment's results.tsv, with a row per cell and set."""
    from morphgrid.report.frame import (
        results_frame,
    )  # Every task imports this package, and none needs pandas.

    return results_frame(exp)

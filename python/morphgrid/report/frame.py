"""results.tsv as a pandas DataFrame."""

import warnings
from os import PathLike
from pathlib import Path

import pandas as pd

from morphgrid.errors import UserError
from morphgrid.report import OUT_OF_DATE
from morphgrid.report.results import BITS


def load_results(exp: str | PathLike[str]) -> pd.DataFrame:
    """Read results.tsv with fixed types, since pandas would misread a model named `None` or `007`."""
    path = Path(exp).expanduser()
    if not (path := path if path.is_file() else path / "results.tsv").is_file():
        raise UserError(
            f"{exp} holds no finished experiment: it has no results.tsv. Run its recipe to the end."
        )
    types = {key: {"": "str", "d": "Int64"}.get(spec, "float64") for key, spec in BITS.columns.items()}
    frame = pd.read_csv(path, sep="\t", dtype=types, keep_default_na=False, na_values=[""])
    # The errors are whole numbers, unless they are means over replicates.
    if "errors" in frame and not (frame["errors"] % 1).any():
        frame["errors"] = frame["errors"].astype("Int64")
    if OUT_OF_DATE in frame:
        warnings.warn(f"{path} is out of date. {frame[OUT_OF_DATE].iloc[0]}", stacklevel=2)
    return frame

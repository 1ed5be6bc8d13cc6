"""The results of a run as tables, plots and a page."""

from pathlib import Path

ASSETS = Path(__file__).with_name("assets")
"""The page's templates, style and scripts."""
OUT_OF_DATE = "out_of_date"
"""A column that is added to results.tsv when a later run has made it out of date. It gives the reason."""

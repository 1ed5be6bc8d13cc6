"""Results, for people and for programs."""

from pathlib import Path

ASSETS = Path(__file__).with_name("assets")
"""The page's templates, style and scripts."""

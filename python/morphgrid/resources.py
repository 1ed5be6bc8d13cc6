"""Where the shell scripts, settings and recipes are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "bundled"

ROOT: Path = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parents[1]
"""The folder with run.sh, steps/, utils/, conf/, recipes/ and so on: the checkout, or a wheel's copy of it.
"""

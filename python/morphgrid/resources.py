"""Where the shell scripts, settings and recipes are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "bundled"

ROOT: Path = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parents[1]
"""Holds run.sh, path.sh, steps/, utils/, local/, conf/ and recipes/: a wheel's copy, or the checkout."""

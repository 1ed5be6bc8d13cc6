"""Files that another process may read while they are written."""

import secrets
from pathlib import Path


def write_whole(path: Path, text: str) -> None:
    """Write a file atomically: a reader never sees part of it, even if several processes write at once."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(8)}.partial")
    partial.parent.mkdir(parents=True, exist_ok=True)
    try:
        partial.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

"""Files that another process may read while they are written."""

from pathlib import Path


def write_whole(path: Path, text: str) -> None:
    """A reader finds the old content or the new, and never a part."""
    partial = path.with_name(f".{path.name}.partial")
    partial.parent.mkdir(parents=True, exist_ok=True)
    partial.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
    partial.replace(path)

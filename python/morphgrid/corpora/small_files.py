"""Reading many short text files of one corpus."""

from collections.abc import Iterable, Sequence
from pathlib import Path

_ENOUGH = 1 << 18


def common_encoding(paths: Iterable[Path], encodings: Sequence[str]) -> Sequence[str]:
    """The one of the 8-bit `encodings` that the files use. One sentence is too short to tell them apart."""
    from charset_normalizer import from_bytes

    sample = b""
    for path in paths:
        if len(encodings) < 2 or len(sample) > _ENOUGH:
            break
        if path.is_file():
            with path.open("rb") as file:
                data = file.read(_ENOUGH)
            if b"\0" not in data and data.decode("utf-8", "ignore").encode() != data:
                sample += data + b"\n"
    best = from_bytes(sample, cp_isolation=list(encodings), threshold=1.0).best() if sample else None
    return [best.encoding] if best else encodings

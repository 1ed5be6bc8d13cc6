"""Finding a text corpus's files, by the recipe's patterns or by the usual names of its format."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path
from unicodedata import normalize

from morphgrid.corpora.archives import TAR_SUFFIXES
from morphgrid.errors import UserError
from morphgrid.files import COMPRESSED, reading
from morphgrid.folders import by_real_place, visible_files

ARCHIVES = (".zip", *TAR_SUFFIXES)
_COMPARED = 1 << 20
_PACKED = "|".join(map(re.escape, COMPRESSED))
_MAY_HOLD_TEXT = re.compile(
    rf"(?i).*\.txt.*|(?:.*\.(?:jsonl?|ndjson|[ct]sv|fb2|xml|tei|conllu|tar|tgz)|wiki_\d+)(?:{_PACKED})?"
    rf"|[^.]*(?:{_PACKED})|.*\.zip"
)
# A download from the Leipzig Corpora Collection has these tables beside its sentences.
_LEIPZIG = re.compile(r"(.*-)(?:words|words_pos_base|sources|co_[ns]|inv_w|inv_so|meta|sim_w_co)(\.txt.*)")
# Files that describe a data set, and are not part of its text.
_ABOUT = re.compile(
    r"(?i)(?:read_?me|licen[cs]e|copying|changelog|md5sums?|sha\d+sums?)"
    r"(?:[_.-][a-z]{2})?\.txt|(?:(?:.*[_.-])?(?:info|meta|metadata)|index|catalog(?:ue)?)\.(?:[ct]sv|jsonl?|xml)"
)


def corpus_files(format: str, root: Path, files: Sequence[str], exclude: Sequence[str]) -> dict[str, Path]:
    """Find a corpus's files, and return them by their names below `root`, in a fixed order."""
    if root.is_file() or root.is_fifo():
        return {root.name: root}
    present = [path for path in visible_files(root) if path.is_file()]
    if files:
        wanted = _matching(root, present, files, any_case=False)
    elif format == "plain":
        texts = list(filter(_may_hold_text, present))
        wanted = by_real_place([path for path in texts if not _ABOUT.fullmatch(path.name)] or texts)
    else:
        wanted = _matching(root, present, [import_module(f"{__package__}.{format}").FILES], any_case=True)
    unwanted = _matching(root, present, exclude, any_case=False)
    paths = sorted(path for place, path in wanted.items() if place not in unwanted)
    return {path.relative_to(root).as_posix(): path for path in paths}


def _may_hold_text(path: Path) -> bool:
    if (table := _LEIPZIG.fullmatch(path.name)) and path.with_name(f"{table[1]}sentences{table[2]}").exists():
        return False
    return bool(_MAY_HOLD_TEXT.fullmatch(path.name)) and not _is_unpacked(path)


def _is_unpacked(path: Path) -> bool:
    """Return whether a compressed file lies beside its unpacked copy, as after `gunzip -k`."""
    loose = path.with_suffix("")
    if path.suffix.lower() not in COMPRESSED or path.name.lower().endswith(ARCHIVES) or not loose.is_file():
        return False
    with reading(path) as packed, reading(loose) as unpacked:
        return packed.read(_COMPARED) == unpacked.read(_COMPARED) and _may_hold_text(loose)


def _matching(
    root: Path, present: Sequence[Path], patterns: Sequence[str], *, any_case: bool
) -> dict[Path, Path]:
    """Return the files that match the patterns, keyed by real path so that links add no duplicates."""

    def parts(path: Path) -> list[str]:
        # Names that come from macOS hold й and ё decomposed.
        return [normalize("NFC", part.lower() if any_case else part) for part in path.parts]

    paths: list[Path] = []
    for pattern in patterns:
        wanted = parts(Path(pattern))
        found = [path for path in present if _fits(parts(path.relative_to(root)), wanted)]
        if any(part.startswith(".") for part in wanted[:-1]):  # a hidden folder is seen only when named
            found = [path for path in root.glob(pattern) if path.is_file()]
        if not found:
            raise UserError(f"No file in {root.resolve()} matches {pattern}")
        paths += found
    return by_real_place(paths)


def _fits(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    """Match a path's parts to a pattern's as Path.glob does, except that ** also enters linked folders."""
    if not parts or not pattern:
        return not parts and not pattern
    if pattern[0] == "**":
        return any(_fits(parts[start:], pattern[1:]) for start in range(len(parts)))
    return fnmatchcase(parts[0], pattern[0]) and _fits(parts[1:], pattern[1:])

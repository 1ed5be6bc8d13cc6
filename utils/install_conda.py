"""Install conda-forge packages into a new folder, without conda.

Usage: install_conda.py specs-file out-dir

The lines of specs-file that start with the name of out-dir say what to install.
"""

import asyncio
import fcntl
import os
import shutil
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rattler import VirtualPackage, install, solve


def can_lock(folder: Path) -> bool:
    """Return whether flock works in the folder, which is created if necessary."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
    except OSError:
        return False
    return True


@contextmanager
def lockable_cache() -> Iterator[None]:
    """Give rattler a temporary cache if its usual one cannot be locked, as on some Lustre mounts."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    usual = Path(os.environ.get("RATTLER_CACHE_DIR") or caches / "rattler/cache")
    if can_lock(usual):
        yield
        return
    with tempfile.TemporaryDirectory() as cache:
        if not can_lock(Path(cache)):
            raise OSError(
                f"The installer needs flock, which works neither in {usual} nor in {tempfile.gettempdir()}. "
                "Set TMPDIR to a folder on a local disk."
            )
        os.environ["RATTLER_CACHE_DIR"] = cache
        yield


async def install_group(specs_file: Path, prefix: Path) -> None:
    lines = (line.partition(" ") for line in specs_file.read_text(encoding="utf-8").splitlines())
    specs = [spec for group, _, spec in lines if group == prefix.name]
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    if prefix.exists():
        shutil.rmtree(prefix)
    await install(records, prefix, show_progress=False)
    print(*sorted(record.file_name for record in records), sep="\n", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    # Rattler's threads cannot be stopped, and crash an interpreter that shuts down under them
    # (PyO3/pyo3-async-runtimes#40). So both exits skip the shutdown.
    try:
        with lockable_cache():
            asyncio.run(install_group(Path(sys.argv[1]), Path(sys.argv[2])))
    except Exception:
        traceback.print_exc(limit=0)
        os._exit(1)
    os._exit(0)

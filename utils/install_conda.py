"""Install conda-forge packages into a new folder, without conda.

Usage: install_conda.py specs-file out-dir

The lines of specs-file that start with the name of out-dir say what to install.
"""

import asyncio
import os
import shutil
import sys
import traceback
from pathlib import Path

from rattler import VirtualPackage, install, solve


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
    # (PyO3/pyo3-async-runtimes#40). So both ways out skip the shutdown.
    try:
        asyncio.run(install_group(Path(sys.argv[1]), Path(sys.argv[2])))
    except Exception:
        traceback.print_exc(limit=0)
        os._exit(1)
    os._exit(0)

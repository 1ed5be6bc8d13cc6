"""The data sets known by name: finding them in a data folder and downloading the open ones."""

import glob
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.archives import TAR_SUFFIXES
from morphgrid.errors import MorphgridError, UserError
from morphgrid.locks import lock
from morphgrid.resources import ROOT


class DataSet(NamedTuple):
    origin: str
    """Where the set comes from, in words that complete the message "Obtain it from ..."."""
    program: str | None = None
    """The program that local/<name>.sh needs, or None if the set cannot be downloaded."""


DATASETS = {
    "festvox-ru": DataSet("the Debian or Ubuntu package festvox-ru", "apt-get"),
    "fortunes-ru": DataSet("the Debian or Ubuntu package fortunes-ru", "apt-get"),
    "ruslit": DataSet("the GitHub repository d0rj/RusLit", "git"),
    "rusdracor": DataSet("the GitHub repository dracor-org/rusdracor", "git"),
    "voxforge-ru": DataSet("local/voxforge-ru.sh, run on a machine with git and a network", "git"),
    "eltec-pol": DataSet("the GitHub repository COST-ELTeC/ELTeC-pol", "git"),
    "poldracor": DataSet("the GitHub repository dracor-org/poldracor", "git"),
    "kwjp": DataSet("the GitHub repository ipipan/kwjp100-varia", "git"),
    "nemo": DataSet("the GitHub repository amu-cai/nEMO", "git"),
    "cv-sample": DataSet("the GitHub repository omnilingo/rsample-100-cv-corpus-6.1-2020-12-11", "git"),
    "ud": DataSet("Universal Dependencies (Polish LFG and PDB, Russian Taiga and GSD)", "git"),
    "nkjp": DataSet("the site of the National Corpus of Polish, as its one-million-word subcorpus in TEI"),
    "globalphone-ru": DataSet("ELRA, which licenses GlobalPhone Russian"),
    "globalphone-pl": DataSet("ELRA, which licenses GlobalPhone Polish"),
    "isabase": DataSet("the authors of ISABASE-2"),
}


def find(name: str, data_dir: Path) -> Path | None:
    """Return the set's folder in `data_dir`, or else its tar archive or Debian package; None if absent."""
    folder = data_dir / name
    if folder.is_dir() and any(folder.iterdir()):
        return folder
    for suffix in (*TAR_SUFFIXES, ".deb"):
        if (archive := data_dir / f"{name}{suffix}").is_file():
            return archive
    packages = sorted(data_dir.glob(f"{glob.escape(name)}_*.deb"))
    if len(packages) > 1:
        names = ", ".join(package.name for package in packages)
        raise UserError(f"{data_dir} holds several versions of {name}: {names}. Keep only one.")
    return packages[0] if packages else None


def download(name: str, folder: Path, data_dir: Path | None = None) -> Path:
    """Download an open data set into `folder`, and return its path. A failure leaves no partial set.

    Messages ask the user to put the set in `data_dir`, which is `folder` unless given.
    """
    if found := find(name, folder):
        return found
    home = data_dir or folder
    dataset = DATASETS.get(name)
    if dataset is None:
        known = ", ".join(key for key, value in DATASETS.items() if value.program)
        raise UserError(
            f"The data set {name} is not in {home}, and morphgrid can download only {known}. "
            f"Put it there as {name}/ or {name}.tar.gz, or name the folder that holds it with --data."
        )
    form = f"{name}_<version>_all.deb" if dataset.program == "apt-get" else f"{name}/ or {name}.tar.gz"
    advice = f"Obtain it from {dataset.origin}, and put it in {home} as {form}."
    if dataset.program is None:
        raise UserError(f"The data set {name} is missing, and morphgrid cannot download it. {advice}")
    if not shutil.which(dataset.program):
        raise UserError(
            f"The data set {name} is missing, and there is no {dataset.program} to download it. {advice}"
        )

    folder.mkdir(parents=True, exist_ok=True)
    with lock(folder / f".{name}.lock", f"Another run is downloading {name}.", wait=True) as descriptor:
        return find(name, folder) or _run_script(name, folder, descriptor, advice)


def _run_script(name: str, folder: Path, descriptor: int, advice: str) -> Path:
    for abandoned in folder.glob(f".{name}.partial*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    # Without flock, a killed run's script may still be writing, so each attempt has a folder of its own.
    partial = folder / f".{name}.partial.{secrets.token_hex(4)}"
    try:
        # The script inherits the lock, so if it outlives a killed run, the next attempt waits for it.
        result = subprocess.run(
            ["bash", ROOT / "local" / f"{name}.sh", partial.absolute()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"MORPHGRID_PYTHON": sys.executable},
            pass_fds=[descriptor],
            check=False,
        )
        fetched = find(name, partial)
        if result.returncode or fetched is None:
            cause = "\n".join(result.stdout.splitlines()[-8:])
            raise MorphgridError(f"Downloading {name} failed:\n{cause}\nIf it fails again: {advice}")
        return fetched.rename(folder / fetched.name)
    finally:
        shutil.rmtree(partial, ignore_errors=True)

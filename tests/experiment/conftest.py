"""Experiment folders, made by the commits of earlier releases."""

import io
import shutil
import subprocess
import tarfile
from functools import cache

import pytest

from morphgrid.files import own_lines, read_table, write_lines, write_table
from morphgrid.resources import ROOT

COMMITS = {"0.1.0": "9fc8ae5^", "0.2.0": "d0d7729", "0.3.0": "c509d03"}
FEWER_WORD_FORMS = """
import itertools
_all_forms = word_forms
word_forms = lambda: itertools.islice(_all_forms(), 2000)
"""


@pytest.fixture(scope="session")
def checked_out(tmp_path_factory):
    """Return a release's source. Its one change is a short list of word forms, which saves minutes."""

    @cache
    def checked_out(release):
        command = ["git", "-C", ROOT, "archive", COMMITS[release], "--", ":!docs", ":!tests"]
        if (
            not shutil.which("git")
            or (git := subprocess.run(command, capture_output=True, check=False)).returncode
        ):
            pytest.skip(f"this copy of the repository lacks {COMMITS[release]}, the commit of {release}")
        folder = tmp_path_factory.mktemp("release")
        with tarfile.open(fileobj=io.BytesIO(git.stdout)) as archive:
            archive.extractall(folder, filter="data")
        metadata = ["Metadata-Version: 2.1", "Name: morphgrid", f"Version: {release}"]
        write_lines(folder / f"python/morphgrid-{release}.dist-info/METADATA", metadata)
        with (folder / "python/morphgrid/languages/ru/dictionary.py").open("a", encoding="utf-8") as module:
            module.write(FEWER_WORD_FORMS)
        return folder

    return checked_out


@pytest.fixture(scope="session")
def users_files(small, builders, tmp_path_factory):
    """A folder with the tests' recipes, and the files that stored.yaml and stored_all.yaml name."""
    folder = tmp_path_factory.mktemp("user")
    shutil.copytree(ROOT / "tests/recipes", folder, dirs_exist_ok=True)
    for subset, size in {"train": 20, "dev": 2, "test": 2}.items():
        data = small.exp / "data" / subset
        said = dict(list(read_table(data / "text").items())[:size])
        builders.folder(
            folder / "corpus", [(n, subset, data / f"wav/{n}.wav", " ".join(said[n])) for n in said]
        )
    write_table(folder / "other.txt", {name: words[1:] for name, words in said.items()})
    write_lines(folder / "book.txt", book := list(own_lines(small.exp / "text/all/sentences.txt"))[:300])
    tagged = [
        [
            *(
                f"{n}\t{word}\t_\t{'NOUN' if len(word) > 3 else 'ADP'}\t_\t_\t0\t_\t_\t_"
                for n, word in enumerate(line.split(), 1)
            ),
            "",
        ]
        for line in book
    ]
    write_lines(folder / "gold.conllu", (row for sentence in tagged for row in sentence))
    write_lines(folder / "morphs.tsv", ["приемы\tпри:PREF/ем:ROOT/ы:END"])
    write_lines(folder / "words.txt", ["бегемот"])
    words = ["<s>", "</s>", "<unk>", *sorted({word for line in book for word in line.split()})]
    unigrams = [f"-3 {word}" for word in words]
    write_lines(
        folder / "own.arpa", ["\\data\\", f"ngram 1={len(words)}", "\\1-grams:", *unigrams, "\\end\\"]
    )
    return folder


@pytest.fixture(scope="session")
def made_by(checked_out, users_files, recipe_run, tmp_path_factory):
    """Return a release's finished run of a recipe. Tests that change it take a copy."""

    class StoredRun(recipe_run):
        def __init__(self, exp, recipe, checkout=ROOT):
            super().__init__(exp, checkout=checkout)
            self.recipe = users_files / f"{recipe}.yaml"

        def copy(self, exp, checkout=ROOT):
            shutil.copytree(self.exp, exp, symlinks=True)
            return StoredRun(exp, self.recipe.stem, checkout)

    @cache
    def made_by(release, recipe="stored", *options):
        run = StoredRun(tmp_path_factory.mktemp("stored") / "exp", recipe, checked_out(release))
        run.release = release
        run(*options)
        return run

    return made_by

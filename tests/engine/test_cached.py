import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from morphgrid import user_cache
from morphgrid.engine.pools.local import LocalPool
from morphgrid.engine.task import Source
from morphgrid.errors import UserError
from morphgrid.experiment.folder import ExperimentFolder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(user_cache.FOLDER, str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def made(toys, tmp_path):
    """Run a cached task in a new experiment, and return when its files were really made."""
    numbers = count()

    def run(text="а", **settings):
        exp = tmp_path / f"exp{next(numbers)}"
        (given := exp.with_suffix(".txt")).write_text(text, encoding="utf-8")
        task = toys.named("kept", toys.Kept(given=Source(given), **settings))
        return toys.run(exp, LocalPool(1), task)["kept"]["made"]

    return run


def keep(key, size):
    user_cache.store(key, lambda entry: entry.writestr("content", key * size))


def kept(key):
    return user_cache.fetch(key, lambda entry: entry.read("content").decode())


def test_a_second_experiment_copies_the_files_and_records_the_code_that_made_them(made, cache, tmp_path):
    assert made() == made()
    shutil.rmtree(cache)
    first, second = (ExperimentFolder(tmp_path / exp).record("kept") for exp in ("exp0", "exp1"))
    assert {"module:grouping.py", "package:razdel"} <= second["code"].keys()
    assert (first["code"], first["notes"]) == (second["code"], second["notes"])
    assert (tmp_path / "exp1/kept/more/ballast.json").read_text() == '"x"\n'


def test_other_input_settings_or_code_make_the_files_again(made, checkout, monkeypatch):
    first = made()
    assert len({first, made("б"), made(size=2)}) == 3
    with monkeypatch.context() as other:
        other.setenv("PYTHONPATH", str(checkout / "python"), prepend=":")
        (checkout / "python/morphgrid/cli/main.py").write_text("")
        assert made() == first
        (checkout / "python/morphgrid/grouping.py").write_text("")
        assert made() != first
    assert made() == first


def test_a_damaged_entry_is_made_again(made, cache):
    first = made(size=10_000)
    (entry,) = cache.iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"xxxx", b"xyxx", 1))
    assert first != made(size=10_000) == made(size=10_000)


def test_no_change_of_one_byte_and_no_cut_gives_other_content(cache):
    keep("a", 20)
    (entry,) = cache.iterdir()
    whole = entry.read_bytes()
    for at, byte in enumerate(whole):
        for damaged in (whole[:at], whole[:at] + bytes([byte ^ 0x41]) + whole[at + 1 :]):
            entry.write_bytes(damaged)
            assert kept("a") in (None, "a" * 20)


def test_a_cache_that_cannot_be_written_is_done_without(made, cache):
    cache.touch()  # Even root can make no folder here.
    assert made() != made()


def test_the_entries_used_longest_ago_make_room_and_other_files_stay(cache, monkeypatch):
    monkeypatch.setenv(user_cache.SIZE, "1")
    keep("a", 400_000), keep("b", 400_000)
    (cache / "thesis.zip").write_bytes(bytes(2_000_000))
    for entry in cache.iterdir():
        os.utime(entry, (0, 0))
    assert kept("a")
    keep("c", 400_000), keep("d", 1_000_000)
    assert [key for key in "abcd" if kept(key)] == ["a", "c"]
    assert len(list(cache.iterdir())) == 3


def test_a_size_of_nothing_turns_the_cache_off_and_a_wrong_one_is_refused(cache, monkeypatch):
    monkeypatch.setenv(user_cache.SIZE, "0")
    keep("a", 1)
    assert not cache.exists()
    monkeypatch.setenv(user_cache.SIZE, "2G")
    with pytest.raises(UserError, match="whole number of megabytes"):
        kept("a")


def test_readers_among_writers_find_a_whole_entry_or_none(monkeypatch):
    monkeypatch.setenv(user_cache.SIZE, "1")

    def use(key):
        keep(key, 300_000)
        return kept(key)

    with ThreadPoolExecutor(4) as pool:
        found = list(zip(keys := "abcab" * 20, pool.map(use, keys), strict=True))
    assert any(content for _, content in found)
    assert all(content in (None, key * 300_000) for key, content in found)

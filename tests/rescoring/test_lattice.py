import io

import pytest

from morphgrid.errors import UserError
from morphgrid.rescoring import lattice
from morphgrid.rescoring.lattice import Lattices, read_lattices


def in_order(paths):
    return {name: sorted(entries) for name, entries in paths.items()}


def test_reading_keeps_every_path_and_every_utterance(sample, paths_of):
    assert list(sample.lattices.utterances) == sample.names
    assert 100 < len(sample.paths) < len(sample.names)
    assert in_order(paths_of(sample.lattices)) == in_order(sample.paths)


def test_what_kaldi_writes_is_read(sample, paths_of, kaldi):
    lattices = read_lattices(kaldi("lattice-copy ark:lat ark,t:-"))
    assert in_order(paths_of(lattices)) == in_order(sample.paths)


def test_saved_bytes_do_not_depend_on_how_lattices_were_read(sample, paths_of, tmp_path, monkeypatch):
    sample.lattices.save(tmp_path / "whole")
    monkeypatch.setattr(lattice, "BATCH_ARCS", 30)
    read_lattices(io.BytesIO(sample.text.encode("utf-8"))).save(tmp_path / "parts")
    Lattices.load(tmp_path / "parts").save(tmp_path / "parts")
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "parts").read_bytes()
    assert paths_of(Lattices.load(tmp_path / "whole")) == paths_of(sample.lattices)


@pytest.mark.parametrize(("text", "names"), [("", ()), ("a \n\nb \n\n", ("a", "b"))])
def test_archives_and_lattices_may_be_empty(text, names, tmp_path):
    read_lattices(text.splitlines()).save(tmp_path / "lattices")
    assert Lattices.load(tmp_path / "lattices").utterances == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\n0 1 5\n1 0 5\n1\n", "cycle"),
        ("a\n0 1 5 5 1,2\n1\n", "CompactLattice"),
        ("a\n0 1 5 5\n1\n", "CompactLattice"),
        ("a\n0 1 дом 1,2,\n1\n", "CompactLattice"),
        ("a\n0 1 5 1,2", "CompactLattice"),
        ("a \0B\xd6\xfd", "CompactLattice"),
        ("a\n0\n\na\n0\n", "2 lattices"),
    ],
)
def test_a_bad_archive_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        read_lattices(text.splitlines())

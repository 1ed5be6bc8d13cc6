import bz2
import gzip
import io
import lzma
import random
import tarfile

import pytest
import zstandard

from morphgrid.corpora.archives import unpack
from morphgrid.errors import UserError

COMPRESSORS = {
    "tar": bytes,
    "tar.bz2": bz2.compress,
    "tar.gz": gzip.compress,
    "tar.xz": lzma.compress,
    "tar.zst": zstandard.ZstdCompressor(write_checksum=True).compress,
}


def tar(members):
    """A member is its bytes, or (type, link target)."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                info.size = len(content)
                archive.addfile(info, io.BytesIO(content))
            else:
                info.type, info.linkname = content
                archive.addfile(info)
    return buffer.getvalue()


def deb(suffix, data):
    members = {"debian-binary": b"2.0\n", "control.tar": b"odd", f"data.{suffix}": data}
    return b"!<arch>\n" + b"".join(
        f"{name:48}{len(body):<10}`\n".encode() + body + b"\n" * (len(body) % 2)
        for name, body in members.items()
    )


def files(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if not p.is_dir()}


@pytest.fixture
def unpacked(tmp_path_factory):
    def run(name, content):
        folder = tmp_path_factory.mktemp("archive")
        (folder / name).write_bytes(content)
        left_out = unpack(folder / name, folder / "out")
        return files(folder / "out"), left_out

    return run


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_an_archive_loses_its_only_top_folder(unpacked, suffix):
    archive = COMPRESSORS[suffix](tar({"./set/set/ёж 1.txt": b"a", "./set/b": b"b"}))
    assert unpacked(f"set.{suffix}", archive) == ({"set/ёж 1.txt": b"a", "b": b"b"}, [])


@pytest.mark.parametrize("members", [{"a/x": b"1", "b/x": b"2"}, {"only.txt": b"1"}])
def test_other_top_entries_stay(unpacked, members):
    assert unpacked("set.tar", tar(members)) == (members, [])


@pytest.mark.parametrize("padding", range(4))
@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("with_programs", [True, False])
def test_a_package_keeps_its_paths(unpacked, monkeypatch, suffix, with_programs, padding):
    if not with_programs:
        monkeypatch.setenv("PATH", "")
    members = {"usr/share/a": random.Random(0).randbytes(50 + padding)}
    assert unpacked("set.deb", deb(suffix, COMPRESSORS[suffix](tar(members)))) == (members, [])


@pytest.mark.parametrize("name", ["../../escaped", "a/../../../escaped", "{tmp}/escaped"])
def test_a_path_that_leads_outside_is_refused(tmp_path, name):
    (tmp_path / "set.tar").write_bytes(tar({"fine": b"", name.format(tmp=tmp_path): b"x"}))
    with pytest.raises(UserError, match="points outside"):
        unpack(tmp_path / "set.tar", tmp_path / "out")
    assert list(files(tmp_path)) == ["set.tar"]


def test_symbolic_links_are_reported_and_never_followed(unpacked, tmp_path):
    members = {"link": (tarfile.SYMTYPE, str(tmp_path)), "link/a": b"x", "pipe": (tarfile.FIFOTYPE, "")}
    assert unpacked("set.tar", tar(members | {"b": b""})) == ({"link/a": b"x", "b": b""}, ["link", "pipe"])
    assert not files(tmp_path)


def test_a_hard_link_copies_only_a_file_of_the_archive(unpacked, tmp_path):
    assert unpacked("set.tar", tar({"a": b"x", "b": (tarfile.LNKTYPE, "a")})) == ({"a": b"x", "b": b"x"}, [])
    (tmp_path / "private").write_bytes(b"x")
    with pytest.raises(UserError, match="points outside"):
        unpacked("set.tar", tar({"b": (tarfile.LNKTYPE, str(tmp_path / "private"))}))


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_an_archive_cut_anywhere_is_refused(unpacked, suffix):
    rng = random.Random(1)
    whole = COMPRESSORS[suffix](tar({name: rng.randbytes(1024) for name in "abc"}))
    end = 3 * 1536 if suffix == "tar" else len(whole) - 20
    for cut in [0, 1536, 3072, *rng.sample(range(end), 8)]:
        with pytest.raises(UserError, match="damaged or incomplete"):
            unpacked(f"set.{suffix}", whole[:cut])


@pytest.mark.parametrize("suffix", [suffix for suffix in COMPRESSORS if suffix != "tar"])
def test_a_flipped_bit_is_refused(unpacked, suffix):
    archive = bytearray(COMPRESSORS[suffix](tar({"a": random.Random(2).randbytes(200_000)})))
    archive[100_000] ^= 1
    with pytest.raises(UserError, match="damaged or incomplete"):
        unpacked(f"set.{suffix}", archive)


def test_a_web_page_saved_as_a_package_is_refused(unpacked):
    with pytest.raises(UserError, match="not a Debian package"):
        unpacked("set.deb", b"<html>Not found</html>")

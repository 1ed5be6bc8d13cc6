import gzip
import subprocess
from pathlib import Path

import pytest

from morphgrid.errors import UserError
from morphgrid.files import read_lines

LINES = ["Ещё хлеб да соль, сказал он.", "", "Всё хорошо, что хорошо кончается."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("copies", [1, 20_000])
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, encoding, newline, copies):
    (tmp_path / "text").write_bytes(newline.join(LINES * copies).encode(encoding))
    assert list(read_lines(tmp_path / "text", ["cp1251", "koi8_r"])) == LINES * copies


@pytest.mark.parametrize("copies", [1, 30_000])
def test_a_pipe_is_read_whole(tmp_path, copies):
    (tmp_path / "text").write_bytes("\n".join(LINES * copies).encode("cp1251"))
    with subprocess.Popen(["cat", tmp_path / "text"], stdout=subprocess.PIPE) as cat:
        assert list(read_lines(Path(f"/dev/fd/{cat.stdout.fileno()}"), ["cp1251"])) == LINES * copies


def test_a_cut_archive_is_an_error_and_not_a_shorter_text(tmp_path):
    (tmp_path / "text.gz").write_bytes(gzip.compress("\n".join(LINES).encode())[:-12])
    with pytest.raises(UserError, match=r"text\.gz: cannot be read"):
        list(read_lines(tmp_path / "text.gz"))


@pytest.mark.parametrize(
    ("line", "encodings"),
    [
        ("Она завела", ["cp1251", "koi8_r"]),
        ("ну что ж", ["cp1251", "koi8_r"]),
        ("sąd śpi", ["cp1250", "iso8859_2"]),
    ],
)
def test_a_few_words_are_enough_to_tell_the_encoding(tmp_path, line, encodings):
    for encoding in encodings:
        (tmp_path / "text").write_bytes(line.encode(encoding))
        assert list(read_lines(tmp_path / "text", encodings)) == [line]


def test_an_endless_line_is_refused(tmp_path):
    (tmp_path / "text").write_bytes(b"one\n" + b"a " * 5_000_001)
    with pytest.raises(UserError, match="text:2: a line may have at most 10,000,000"):
        list(read_lines(tmp_path / "text"))

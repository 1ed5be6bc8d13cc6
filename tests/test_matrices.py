import io
import subprocess

import numpy as np
import pytest

from morphgrid.matrices import read_matrices, write_matrix

MATRICES = {
    "запись": np.arange(6.0).reshape(2, 3),
    "transposed": np.arange(6, dtype=np.float32).reshape(2, 3).T,
    "no_frames": np.empty((0, 3)),
}


def archive(matrices):
    stream = io.BytesIO()
    for key, matrix in matrices.items():
        write_matrix(stream, matrix, key)
    return stream.getvalue()


def copied(content, *options):
    return subprocess.check_output(["copy-feats", *options, "ark:-", "ark:-"], input=content)


def test_kaldi_copies_an_archive_byte_for_byte():
    assert copied(archive(MATRICES)) == archive(MATRICES)


def test_an_archive_reads_back():
    found = {key: matrix.tolist() for key, matrix in read_matrices(io.BytesIO(archive(MATRICES)))}
    assert found == {key: matrix.tolist() for key, matrix in MATRICES.items()}


def test_an_entry_cut_at_any_byte_is_refused():
    whole = archive({"a": np.ones((2, 2))})
    for length in range(1, len(whole)):
        with pytest.raises(ValueError):
            list(read_matrices(io.BytesIO(whole + whole[:length])))


def test_a_compressed_matrix_is_not_taken_for_floats():
    with pytest.raises(ValueError, match="uncompressed"):
        list(read_matrices(io.BytesIO(copied(archive(MATRICES), "--compress=true"))))

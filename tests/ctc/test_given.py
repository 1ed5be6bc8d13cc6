import gzip
from contextlib import chdir

import numpy as np
import pytest

from morphgrid import kaldi
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.ctc.checks import check_spelling
from morphgrid.ctc.given import frame_seconds, given_columns, read_given
from morphgrid.errors import UserError
from morphgrid.languages import load_language
from morphgrid.matrices import write_matrix

NAMES = ["<blk>", " ", "д", "а"]
RANDOM = np.random.default_rng(0)
LOGS = {
    name: np.log(RANDOM.dirichlet([3] * 4, size)).astype(np.float32) for name, size in (("a.1", 7), ("б", 9))
}


def read(path, names=NAMES, ids=LOGS, given=None, pooled=False):
    speech = Transcripts({"dev": dict.fromkeys(ids, ()), "test": {"б": ()}}, given=given or {})
    paths = {"dev": path, "test": path if pooled else path.parent}
    return dict(read_given(paths, given_columns(path, names, load_language("ru")), speech, "dev"))


def check(found, tolerance=1e-5):
    assert found.keys() == LOGS.keys()
    for name, matrix in found.items():
        np.testing.assert_allclose(matrix, LOGS[name], atol=tolerance)


def save(folder, change=np.asarray):
    folder.mkdir(exist_ok=True)
    for name, matrix in LOGS.items():
        np.save(folder / f"{name}.npy", change(matrix))
    return folder


@pytest.fixture
def archive(tmp_path):
    with (tmp_path / "plain").open("wb") as file:
        for name, matrix in (LOGS | {"other": LOGS["б"]}).items():
            write_matrix(file, matrix, name)
    return tmp_path / "plain"


@pytest.mark.parametrize(
    "change", [np.asarray, np.exp, np.float64, lambda x: x[None], lambda x: x[:, None] + 7]
)
def test_logits_probabilities_and_other_shapes_give_the_same_log_posteriors(tmp_path, change):
    save(tmp_path / "dev", change)
    (tmp_path / "dev/._б.npy").write_text("what macOS adds")
    check(read(tmp_path))


def test_an_npz_file_and_a_list_of_npy_files_are_read(tmp_path):
    np.savez_compressed(tmp_path / "all.npz", **LOGS)
    check(read(tmp_path / "all.npz"))
    save(tmp_path / "some files")
    (tmp_path / "list.scp").write_text("".join(f"{name} some files/{name}.npy\r\n" for name in LOGS))
    check(read(tmp_path / "list.scp"))


def test_as_many_frames_as_labels_are_not_mistaken_for_a_transposed_array(tmp_path):
    np.save(tmp_path / "u.npy", matrix := np.log(np.eye(4)[[0, 2, 0]] * 0.6 + 0.1))
    np.testing.assert_allclose(read(tmp_path, names=NAMES[1:], ids=["u"])["u"], matrix, atol=1e-5)
    with pytest.raises(UserError, match="a row for each frame"):
        read(save(tmp_path / "transposed", np.transpose))


def test_links_to_folders_are_followed_and_hidden_folders_are_not(tmp_path):
    save(tmp_path / ".store")
    (tmp_path / "dev").symlink_to(".store")
    check(read(tmp_path))


def test_a_script_files_paths_may_start_at_its_kaldi_recipe(tmp_path, archive):
    (tmp_path / "exp/dev").mkdir(parents=True)
    with chdir(tmp_path):
        kaldi.run("copy-feats", "ark:plain", "ark,scp:exp/dev/post.ark,exp/dev/post.scp")
    check(read(tmp_path / "exp/dev/post.scp"))


def test_kaldis_archives_are_read_in_every_form(tmp_path, archive, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kaldi.run("copy-feats", "ark:plain", "ark,t:text.ark")
    kaldi.run("copy-feats", "--compress", "ark:plain", "ark,scp:small.ark,small.scp")
    (tmp_path / "packed.ark.gz").write_bytes(gzip.compress(archive.read_bytes()))
    for name in ("plain", "text.ark", "packed.ark.gz"):
        check(read(tmp_path / name))
    check(read(tmp_path / "small.scp"), 0.02)


def test_a_cut_archive_a_command_and_a_pickle_are_refused(tmp_path, archive):
    archive.write_bytes(archive.read_bytes()[:-5])
    with pytest.raises(UserError, match="not a whole Kaldi archive"):
        read(archive)
    (tmp_path / "list.scp").write_text("б cat plain |\n")
    with pytest.raises(UserError, match=r"list.scp:1: .* Commands are not run"):
        read(tmp_path / "list.scp")
    np.save(tmp_path / "б.npy", LOGS)
    with pytest.raises(UserError, match="not an array of numbers"):
        read(tmp_path / "б.npy")


def test_posteriors_of_other_utterances_or_other_labels_are_refused(tmp_path):
    save(tmp_path)
    with pytest.raises(UserError, match=r"for 2 of the 2 utterances of the set dev, such as x. .* like a.1"):
        read(tmp_path, ids=["x", "y"])
    with pytest.raises(UserError, match="have 4 columns, but there are 6 labels"):
        read(tmp_path, names=[*NAMES, "е", "ж"])
    save(tmp_path / "again")
    with pytest.raises(UserError, match="posteriors twice"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [(lambda x: x * np.nan, "not numbers"), (lambda x: x.argmax(axis=1), "Posteriors are floats")],
)
def test_arrays_that_are_no_posteriors_are_refused(tmp_path, change, cause):
    with pytest.raises(UserError, match=cause):
        read(save(tmp_path, change))


def test_a_renamed_utterance_goes_by_its_old_id_unless_another_set_in_the_files_has_that(tmp_path):
    renamed = {"ids": ["anna-б"], "given": {"anna-б": ("б", "anna")}}
    assert list(read(save(tmp_path), **renamed)) == ["anna-б"]
    with pytest.raises(UserError, match="such as anna-б"):
        read(tmp_path, **renamed, pooled=True)


def test_the_frame_rate_is_found_and_must_hold_for_every_utterance():
    seconds = {"a": 2.0, "b": 5.0, "c": 9.0}
    assert frame_seconds({"a": 49, "b": 124, "c": 224}, seconds) == 0.04
    with pytest.raises(UserError, match="padding of a batch"):
        frame_seconds(dict.fromkeys(seconds, 224), seconds)


def test_a_weak_model_passes_and_another_sentence_does_not():
    said = {"u": ["улыбнулся", "и", "генрих"]}
    check_spelling({"u": ["улбнуса", "игенри"]}, said)
    with pytest.raises(UserError, match="do not spell what was said"):
        check_spelling({"u": ["это", "и", "впрямь", "забавно"]}, said)

"""Our statistics of a training pass are those of gmm-acc-stats-ali."""

import re
import shutil

import numpy as np
import pytest

from morphgrid import kaldi
from morphgrid.acoustics import estimation
from morphgrid.acoustics.estimation import SortedFrames, accumulate
from morphgrid.errors import MorphgridError


@pytest.fixture
def work(small, tmp_path):
    """Some utterances of each of two shards. The first of each has features, but could not be aligned."""
    model = small.exp / "am/tri1"
    shutil.copy(model / "final.mdl", tmp_path / "model")
    for n in (1, 2):
        first = kaldi.run(
            "subset-feats", "--n=12", f"ark:{small.exp}/features/train/split/{n}/feats.ark", "ark:-"
        )
        kaldi.run("add-deltas", "ark:-", f"ark:{tmp_path}/feats.{n}", stdin=first)
        lines = kaldi.run("copy-int-vector", f"ark:{model}/ali.{n}", "ark,t:-").splitlines(keepends=True)
        kaldi.run("copy-int-vector", "ark:-", f"ark:{tmp_path}/ali.{n}", stdin=b"".join(lines[1:12]))
    return tmp_path


def numbers(*files):
    text = kaldi.run("gmm-sum-accs", "--binary=false", "-", *files).decode()
    return np.array(re.sub(r"<\S+>|[][]", " ", text).split(), float)


def test_the_statistics_are_kaldis(work, monkeypatch):
    monkeypatch.setattr(estimation, "_BATCH", 3000)
    monkeypatch.setattr(estimation, "_BLOCK", 50)
    for n in (1, 2):
        files = f"ark:{work}/feats.{n}", f"ark:{work}/ali.{n}", work / f"acc.{n}"
        kaldi.run("gmm-acc-stats-ali", work / "model", *files)
    (work / "ours").write_bytes(accumulate(SortedFrames(work, 2), work / "model", 1))
    np.testing.assert_allclose(numbers(work / "ours"), numbers(work / "acc.1", work / "acc.2"), 1e-3, 0.05)


def test_neither_cores_nor_batches_change_a_bit(work, monkeypatch):
    alone = accumulate(SortedFrames(work, 2), work / "model", 1)
    monkeypatch.setattr(estimation, "_BATCH", 3000)
    monkeypatch.setattr(estimation, "_FRAMES_PER_THREAD", 1)
    assert accumulate(SortedFrames(work, 2), work / "model", 3) == alone


def test_alignments_of_other_utterances_are_refused(work):
    shutil.copy(work / "ali.1", work / "ali.2")
    with pytest.raises(MorphgridError, match="has an alignment but no features"):
        SortedFrames(work, 2)


@pytest.mark.parametrize(("name", "passes"), [("mono", 11), ("tri1", 4), ("tri2", 6), ("tri3", 6)])
def test_every_pass_is_made_once(small, name, passes):
    """Monophones have one more than their `iterations`, on even alignments."""
    logs = "".join(path.read_text() for path in (small.exp / "am" / name).glob("log/update.*.log"))
    assert logs.count("Overall avg like per frame") == passes


def test_a_seed_moves_the_means_a_little_and_keeps_the_variances():
    rng = np.random.default_rng(0)
    counts, means, variances = (
        rng.uniform(5, 500, (50, 1)),
        rng.normal(0, 30, (50, 9)),
        rng.uniform(1, 9, (50, 9)),
    )
    sums = np.hstack([counts, counts * means, counts * (variances + means**2)])
    moved = estimation.nudged(sums, rng) / counts
    np.testing.assert_allclose(moved[:, 10:] - moved[:, 1:10] ** 2, variances)
    assert ((moved[:, 1:10] - means) / np.sqrt(variances)).std() == pytest.approx(0.01, rel=0.2)
    assert not estimation.nudged(np.zeros((1, 19)), rng).any()

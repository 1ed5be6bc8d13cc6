import os
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from morphgrid.errors import MorphgridError, UserError
from morphgrid.neural import checkpoints, training
from morphgrid.neural.distortion import distorted
from morphgrid.neural.frames import Frames, Item, write_frames
from morphgrid.neural.network import Network, log_posteriors
from morphgrid.neural.senones import SenoneObjective
from morphgrid.neural.settings import Schedule, Shape
from morphgrid.neural.training import Piece

SHAPE, SCHEDULE = Shape(width=32, blocks=2), Schedule(epochs=6, learning_rate=0.01, time_masking=0.05)
SCHEDULES = {"usual": SCHEDULE, "muon": replace(SCHEDULE, optimizer="muon", distortion=1)}


def toy_speech(folder):
    """Five sounds, each a noisy point, held for 80 ms at a time."""
    random = np.random.default_rng(0)
    points = random.normal(size=(5, 12))
    sounds = {f"u{n:02}": random.integers(5, size=random.integers(10, 150)).repeat(4) for n in range(30)}
    write_frames(folder, ((u, 1.0, random.normal(points[said], 0.5)) for u, said in sounds.items()))
    return Frames([folder]), {name: said.repeat(2) for name, said in sounds.items()}


def train(folder, schedule=SCHEDULE, **options):
    frames, labels = toy_speech(folder / "frames")
    training.train(frames, SenoneObjective(labels, 5), SHAPE, schedule, folder, **options)
    return [(folder / name).read_bytes() for name in ("network.safetensors", "curve.tsv")]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, reports = tmp_path_factory.mktemp("trained"), []
    return folder, train(folder, progress=reports.append), reports


def test_a_saved_network_tells_the_sounds_apart(trained, tmp_path):
    frames, labels = toy_speech(tmp_path)
    scores = dict(log_posteriors(Network.load(trained[0]), frames))
    assert np.mean(np.concatenate([scores[u].argmax(axis=1) == labels[u] for u in labels])) > 0.95
    assert np.allclose(np.exp(scores["u00"]).sum(axis=1), 1, atol=1e-4)


def test_progress_shows_a_falling_loss(trained):
    first, *_, last = trained[2]
    assert (first.done, last.done) == (1, last.total)
    assert last.loss < first.loss / 2


def test_the_seed_decides_the_weights_and_the_cores_do_not(trained, tmp_path):
    assert train(tmp_path / "cores", cores=3) == trained[1]
    assert train(tmp_path / "seed", Schedule(**vars(SCHEDULE) | {"seed": 1}))[0] != trained[1][0]


@pytest.mark.parametrize("name", SCHEDULES)
def test_training_resumes_exactly_after_kill_9(name, tmp_path):
    killed = subprocess.run([sys.executable, __file__, tmp_path, name], check=False)
    assert killed.returncode == -signal.SIGKILL
    reports = []
    resumed = train(tmp_path, SCHEDULES[name], checkpoint=tmp_path / "checkpoint", progress=reports.append)
    assert resumed == train(tmp_path / "whole", SCHEDULES[name], cores=2)
    assert reports[0].done == 8


def test_muon_moves_every_matrix_of_the_blocks_by_a_well_conditioned_step(tmp_path):
    for name, rate in ("start", 0.0), ("muon", 0.001):
        train(tmp_path / name, Schedule(1, rate, batch_seconds=1000, optimizer="muon"))  # One update.
    start, moved = (Network.load(tmp_path / name).blocks.state_dict() for name in ("start", "muon"))
    steps = [moved[key] - start[key] for key in start if start[key].ndim == 2]
    assert len(steps) == 2 * SHAPE.blocks
    for step in steps:
        assert 0.002 < torch.linalg.svdvals(step)[0] < 0.005


def test_distortion_grows_with_its_strength_and_leaves_the_frames_as_they_were():
    frames = torch.randn(500, 80, generator=torch.Generator().manual_seed(0))
    before = frames.clone()
    weak, strong = (distorted(frames, strength, np.random.default_rng(1)) - frames for strength in (1, 2))
    assert 0.05 < weak.std() < 0.6
    assert torch.allclose(strong, 2 * weak, atol=1e-4)
    assert torch.equal(frames, before)


def test_pieces_that_share_a_sequence_do_not_hear_each_other(trained, tmp_path):
    frames, _ = toy_speech(tmp_path)
    network, plain = Network.load(trained[0]), Schedule(dropout=0, input_dropout=0, time_masking=0)
    pieces = [Piece(item, 0, item.length) for item in frames.items[:3]]
    together = training._logits(network, frames, pieces, plain, np.random.default_rng(0))
    for logits, (_, alone) in zip(together, log_posteriors(network, frames), strict=False):
        assert np.allclose(logits.detach().float().log_softmax(dim=1), alone, atol=0.1)


@pytest.mark.parametrize("size", [None, 7, 61])
def test_an_epoch_takes_every_frame_once(size, tmp_path):
    items = toy_speech(tmp_path)[0].items
    pieces = [p for parts in training._updates(items, size, Schedule(epochs=1)) for x in parts for p in x]
    taken = sorted((piece.item.name, t) for piece in pieces for t in range(piece.start, piece.end))
    assert taken == [(item.name, t) for item in items for t in range(item.length)]


def test_a_faster_copy_runs_through_its_alignment_faster():
    objective = SenoneObjective({"u": np.arange(20)}, 20)
    assert objective.labels(Piece(Item("u", 5, 2.0, None, 0), 3, 6)).tolist() == [12, 14, 16, 18, 19, 19]


def test_training_needs_an_aligned_utterance(tmp_path):
    with pytest.raises(UserError, match="None of the training utterances"):
        training.train(toy_speech(tmp_path)[0], SenoneObjective({}, 5), SHAPE, SCHEDULE, tmp_path)


def test_frames_that_are_not_numbers_are_refused(tmp_path):
    with pytest.raises(MorphgridError, match="frames of u are not"):
        write_frames(tmp_path, [("u", 1.0, np.array([[np.nan]]))])


if __name__ == "__main__":
    from pathlib import Path

    checkpoints.SECONDS, checkpoints.SHARE = 0, float("inf")
    train(
        folder := Path(sys.argv[1]),
        SCHEDULES[sys.argv[2]],
        checkpoint=folder / "checkpoint",
        progress=lambda report: report.done == 7 and os.kill(os.getpid(), signal.SIGKILL),
    )

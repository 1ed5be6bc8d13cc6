import math
import os
import random
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from morphgrid.neural import checkpoints
from morphgrid.neural.muon import orthogonalized
from morphgrid.neural_lm import training
from morphgrid.neural_lm.measures import bits_per_character, ngram_scores
from morphgrid.neural_lm.network import Transformer
from morphgrid.neural_lm.scoring import list_scores, text_scores
from morphgrid.neural_lm.settings import Schedule, Shape
from morphgrid.neural_lm.text import Text
from morphgrid.neural_lm.vocabulary import Vocabulary

SHAPE, SCHEDULE = Shape(width=64, layers=1), Schedule(tokens=16_000)


def as_text(sentences, words="abcdwxyz"):
    vocabulary = Vocabulary.of(dict.fromkeys(words, 1), 10_000, 1)
    return Text.of(sentences, lambda words: {word: [word] for word in words}, vocabulary)


def echoes(seed, size):
    """Each sentence ends with its first word. It has 8 bits in 10 characters."""
    chance = random.Random(seed)
    return as_text([[a := chance.choice("abcd"), *chance.choices("wxyz", k=3), a] for _ in range(size)])


def train(folder, schedule=SCHEDULE, size=1000, **options):
    outcome = training.train(echoes(0, size), echoes(1, 100), SHAPE, schedule, folder, **options)
    return outcome, (folder / "network.safetensors").read_bytes()


@pytest.fixture(scope="module")
def untrained():
    """A network with three levels of tokens, in which every weight matters."""
    torch.manual_seed(0)
    network = Transformer(3000, 48, Shape(width=128, layers=2)).requires_grad_(False)
    for weights in network.parameters():
        weights.add_(torch.randn_like(weights) * 0.1)
    return network


def test_the_next_token_has_a_distribution(untrained):
    states = torch.randn(1, 128).expand(3000, -1)
    assert untrained.log_probabilities(states, torch.randperm(3000)).exp().sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_a_list_scores_the_same_as_a_tree_one_by_one_and_in_packed_rows(untrained, seed):
    chance, words = random.Random(seed), [f"w{number}" for number in range(2700)]
    slots = [chance.sample(words, 2) for _ in range(20)]
    sentences = [list(map(chance.choice, slots[: chance.randint(0, 20)])) for _ in range(60)]
    text = as_text(sentences, words)
    [chunk] = text.chunks()
    tokens = [own.tolist() for own in np.split(chunk.tokens, chunk.boundaries[1:-1])]
    together = list_scores(untrained, tokens)
    assert together == pytest.approx([list_scores(untrained, [own])[0] for own in tokens], abs=1e-3)
    starts = chunk.boundaries[:-1] + np.arange(len(chunk))
    assert together == pytest.approx(np.add.reduceat(text_scores(untrained, text), starts), abs=1e-3)


def test_it_learns_what_a_trigram_cannot_see(tmp_path):
    outcome, _ = train(tmp_path)
    assert 0.79 < outcome.bits_per_char < 0.85
    assert outcome.spent_budget and outcome.tokens == pytest.approx(16_000, rel=0.01)
    saved = text_scores(Transformer.load(tmp_path), echoes(1, 100))
    assert bits_per_character(saved, 1000) == pytest.approx(outcome.bits_per_char, abs=1e-6)
    [trigram] = ngram_scores(echoes(0, 1000), 3, [echoes(1, 100)])
    assert bits_per_character(trigram, 1000) > 1


def test_it_stops_when_the_held_out_text_gets_no_likelier_and_keeps_the_best_weights(tmp_path):
    outcome, _ = train(tmp_path, Schedule(tokens=20_000, dropout=0), size=12)
    rows = [line.split("\t") for line in (tmp_path / "curve.tsv").read_text().splitlines()[1:]]
    checks = [float(row[3]) for row in rows if row[3]]
    assert not outcome.spent_budget and int(rows[-1][1]) < 20_000
    assert checks.index(min(checks)) == len(checks) - 1 - training.PATIENCE
    saved = text_scores(Transformer.load(tmp_path), echoes(1, 100))
    assert -saved.mean() == pytest.approx(min(checks), abs=1e-4)
    assert outcome.bits_per_char == pytest.approx(min(checks) * 0.6 / math.log(2), abs=1e-3)


def short_training(folder, seed=0, **options):
    """Thirty updates of three parts, with a check after twenty."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "PART_TOKENS", 48)
        patch.setattr(training, "_FEWEST_UPDATES", 30)
        return train(folder, replace(SCHEDULE, tokens=30 * 144, seed=seed), size=200, **options)


def test_only_the_seed_changes_the_weights_and_neither_cores_nor_kill_9_do(tmp_path):
    expected = short_training(tmp_path)
    assert short_training(tmp_path, seed=1) != expected
    killed = subprocess.run([sys.executable, __file__, tmp_path], check=False)
    assert killed.returncode == -signal.SIGKILL
    reports = []
    assert (
        short_training(tmp_path, checkpoint=tmp_path / "state", progress=reports.append, cores=3) == expected
    )
    assert reports[0].done == 23


@pytest.mark.parametrize("size", [(64, 256), (192, 64)])
def test_muon_evens_out_singular_values(size):
    matrix = torch.randn(size, generator=torch.Generator().manual_seed(0)) * 1e-3
    values = torch.linalg.svdvals(found := orthogonalized(matrix).float())
    assert values.min() > 0.6 and values.max() < 1.3
    assert torch.cosine_similarity(found.flatten(), matrix.flatten(), dim=0) > 0.9


if __name__ == "__main__":
    checkpoints.SECONDS, checkpoints.SHARE = 0, float("inf")
    short_training(
        folder := Path(sys.argv[1]),
        checkpoint=folder / "state",
        progress=lambda report: report.done == 22 and os.kill(os.getpid(), signal.SIGKILL),
    )

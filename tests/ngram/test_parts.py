"""A model does not depend on how its counts were divided, or on where they were kept."""

import os
from collections import Counter
from functools import partial

import numpy as np
import pytest

from morphgrid.array_files import save_folder
from morphgrid.engine.shards import OnCores
from morphgrid.errors import UserError
from morphgrid.files import write_lines
from morphgrid.ngram import counting, memory, parts, shelf, smoothing
from morphgrid.ngram import counts as counts_module
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import Counts, count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.mix import mix
from morphgrid.ngram.names import SMOOTHINGS
from morphgrid.ngram.prune import prune


def assert_same(model, other):
    assert (model.vocabulary, model.sizes) == (other.vocabulary, other.sizes)
    for name in "keys", "logprobs", "backoffs", "links":
        np.testing.assert_array_equal(getattr(model, name), getattr(other, name))


def draw(make_text, seed):
    """A text, an order, a vocabulary and cut-offs."""
    random = np.random.default_rng(seed)
    text = [[], *make_text(seed, size=int(random.choice([4, 30, 200])))]
    corpus = Corpus.from_sentences(text)
    vocabulary = [*corpus.vocabulary[1:-1], "нет"] if seed % 2 else None
    cutoffs = [(), (1, 1, 2), (1, 2, 2, 3), (2, 3, 1)][random.integers(4)]
    return corpus, int(random.choice([2, 3, 4, 4, 5, 7])), vocabulary, cutoffs


@pytest.mark.parametrize("seed", range(14))
def test_the_number_of_parts_and_passes_changes_no_bit(make_text, monkeypatch, tmp_path, seed):
    corpus, order, vocabulary, cutoffs = draw(make_text, seed)
    method = SMOOTHINGS[seed % len(SMOOTHINGS)]
    whole = count(corpus, order, vocabulary)
    prunings = [{}, {"threshold": 1e-3}, {"size": len(whole.vocabulary) + 50}]
    expected = [estimate(whole, method, cutoffs=cutoffs, **pruning) for pruning in prunings]

    monkeypatch.setattr(counting, "_PART_PLACES", (100, 300, 600)[seed % 3])
    monkeypatch.setattr(counting, "_PASS_PLACES", 300)
    monkeypatch.setattr(counting, "_MERGE_AFTER", 30)
    monkeypatch.setattr(counts_module, "_BLOCK_TOKENS", 200)
    monkeypatch.setattr(parts, "_KEY_BITS", 18)
    monkeypatch.setattr(shelf, "_BYTES_IN_MEMORY", 500)
    monkeypatch.setattr(smoothing, "_NGRAMS_AT_ONCE", 100)
    divided = count(corpus, order, vocabulary, tmp_path, threads=1 + seed % 2)
    assert len(divided.parts) > len(whole.parts) == 1
    for pruning, model in zip(prunings, expected, strict=True):
        assert_same(
            estimate(Counts.load(tmp_path), method, cutoffs=cutoffs, threads=1 + seed % 2, **pruning), model
        )


@pytest.mark.parametrize("seed", range(14))
def test_pruning_while_estimating_keeps_what_pruning_the_whole_model_keeps(make_text, seed):
    corpus, order, vocabulary, cutoffs = draw(make_text, 100 + seed)
    counts, method = count(corpus, order, vocabulary), SMOOTHINGS[seed % len(SMOOTHINGS)]
    whole = estimate(counts, method, cutoffs=cutoffs)
    half, every = (whole.sizes[0] + sum(whole.sizes)) // 2, sum(whole.sizes)
    for threshold, size in (3e-4, None), (1, None), (None, half), (1e-4, half), (None, 1), (None, every):
        pruned = estimate(counts, method, cutoffs=cutoffs, threshold=threshold, size=size)
        assert_same(pruned, prune(whole, threshold, size))


def test_passes_that_run_in_other_processes_store_the_same_bytes(make_text, monkeypatch, tmp_path):
    monkeypatch.setattr(counting, "_PART_PLACES", 100)
    monkeypatch.setattr(counting, "_PASS_PLACES", 300)
    monkeypatch.setattr(shelf, "_BYTES_IN_MEMORY", 0)
    corpus, cores = Corpus.from_sentences(make_text(0)), OnCores(lambda: 2)
    count(corpus, 4, folder=tmp_path / "here")
    count(corpus, 4, folder=tmp_path / "forked", run_shards=partial(cores.run, per_job=1))
    here, forked = (
        {p.name: p.read_bytes() for p in (tmp_path / name).iterdir()} for name in ("here", "forked")
    )
    assert cores.megabytes
    assert here == forked


@pytest.mark.parametrize("order", [1, 2, 4])
def test_counts_stored_as_one_trie_by_earlier_releases_give_the_same_model(make_text, tmp_path, order):
    corpus = Corpus.from_sentences(text := [[], *make_text(3)])
    counts = count(corpus, order, corpus.vocabulary[:-3])
    ids = {word: number for number, word in enumerate(counts.vocabulary)}
    framed = [tuple(ids.get(word, len(ids)) for word in ("<s>", *words, "</s>")) for words in text]
    arrays, below = {}, {(): 0}
    for n in range(1, order + 1):
        seen = Counter(s[i : i + n] for s in framed for i in range(len(s) - n + 1))
        rows = [(below[g[:-1]], g[-1], below[g[1:]], seen[g]) for g in sorted(seen)]
        names = (f"{name}{n}" for name in ("history", "token", "suffix", "frequency"))
        arrays |= zip(names, np.array(rows, np.int32).T, strict=True)
        below = {ngram: place for place, ngram in enumerate(sorted(seen))}
    save_folder(tmp_path, {"order": order, "vocabulary": counts.vocabulary}, arrays)
    assert_same(estimate(Counts.load(tmp_path), "kneser-ney"), estimate(counts, "kneser-ney"))


def test_what_outgrows_the_memory_is_refused_with_what_to_set(make_text, monkeypatch):
    counts = count(Corpus.from_sentences(make_text(0, sentences=1000)), 4)
    whole = estimate(counts, "kneser-ney")
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 25, "SC_PAGE_SIZE": 4096}.__getitem__)
    with pytest.raises(UserError, match=f"{sum(whole.sizes):,} n-grams.*Set `prune`"):
        estimate(counts, "kneser-ney")
    with pytest.raises(UserError, match="Raise the pruning threshold"):
        estimate(counts, "kneser-ney", threshold=1e-9)
    with pytest.raises(UserError, match="Choose another smoothing"):
        estimate(counts, "linear", size=200)
    with pytest.raises(UserError, match="The mixture needs"):
        mix([whole, whole], [0.5, 0.5])
    assert sum(estimate(counts, "kneser-ney", size=200).sizes) == 200


@pytest.mark.parametrize(
    ("own", "job", "step", "unlimited"),
    [
        ("0::/job/step", "job/memory.max", "job/step/memory.max", "max"),
        (
            "5:cpu:/other\n4:memory:/job/step\n0::/",
            "memory/job/memory.limit_in_bytes",
            "memory/job/step/memory.limit_in_bytes",
            "9223372036854771712",
        ),
        ("4:memory:/docker/hidden", "memory/memory.limit_in_bytes", "memory/other/memory.max", "1"),
    ],
    ids=["version 2", "version 1", "container"],
)
def test_the_limit_of_an_enclosing_control_group_refuses_a_model_too(
    make_text, monkeypatch, tmp_path, own, job, step, unlimited
):
    counts = count(Corpus.from_sentences(make_text(0, sentences=1000)), 4)
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    whole = estimate(counts, "kneser-ney")
    write_lines(tmp_path / "cgroup", [own])
    write_lines(tmp_path / step, [unlimited])
    assert_same(estimate(counts, "kneser-ney"), whole)
    write_lines(tmp_path / job, ["100000"])
    with pytest.raises(UserError, match="room for 2,000"):
        estimate(counts, "kneser-ney")

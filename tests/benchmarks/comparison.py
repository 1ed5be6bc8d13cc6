"""CPU seconds to compare 100 systems on 10,000 utterances: python tests/benchmarks/comparison.py"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations

import numpy as np

from morphgrid.scoring import error_kinds
from morphgrid.scoring.align import character_error_counts
from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.comparison import Comparison

random = np.random.default_rng(0)
LETTERS = list("абвгдежзиклмнопрстуя")
VOCABULARY = np.array(
    ["".join(random.choice(LETTERS, random.integers(2, 11))) for _ in range(50_000)], object
)


def words(count: int) -> np.ndarray:
    """By Zipf's law."""
    return VOCABULARY[(len(VOCABULARY) ** random.random(count)).astype(int) - 1]


def recognised(references: dict[str, list[str]]) -> dict[str, list[str]]:
    """About 26 % substitutions, 5 % deletions and 4 % insertions."""
    said = np.array([word for sentence in references.values() for word in sentence], object)
    heard = np.stack([np.where(random.random(len(said)) < 0.28, words(len(said)), said), words(len(said))], 1)
    kept = random.random(heard.shape) < (0.95, 0.04)
    ends = np.cumsum(kept.sum(axis=1))[np.cumsum(list(map(len, references.values()))) - 1]
    return dict(zip(references, (part.tolist() for part in np.split(heard[kept], ends[:-1])), strict=True))


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.process_time()
    yield
    print(f"{time.process_time() - start:6.1f} s  {what}")


references = {f"u{number}": words(random.integers(5, 26)).tolist() for number in range(10_000)}
speakers = {name: f"s{number % 50}" for number, name in enumerate(references)}
hypotheses = {f"system{number}": recognised(references) for number in range(100)}
with timed("alignment"):
    systems = {name: align_all(references, heard) for name, heard in hypotheses.items()}
comparison = Comparison(references, systems, speakers, 0)
for by in ("sentence", "speaker"):
    with timed(f"intervals, and all pairs' bootstraps and t-tests, by {by}"):
        for name in systems:
            comparison.interval(name, by)
        for pair in comparison.judged(combinations(systems, 2), by):
            comparison.t_test(*pair, by)
with timed("all pairs' segment tests"):
    for pair in combinations(systems, 2):
        comparison.segment_test(*pair)
stems, known = {word: word[:-1] for word in VOCABULARY}, set(VOCABULARY[::2])
with timed("error kinds, recall, speakers and confusions"):
    for system in systems.values():
        error_kinds.error_kinds(system, stems, known)
        error_kinds.recall(system, known)
        error_kinds.errors_by_speaker(system, speakers)
        error_kinds.confusions(system)
print(f"WER {comparison.wer('system0'):.1f}")

long = {"recording": words(10_000).tolist()}
heard = recognised(long)
with timed("one utterance of 10,000 words"):
    align_all(long, heard)
with timed("its character errors"):
    character_error_counts(long, heard)

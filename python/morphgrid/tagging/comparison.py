"""How two corpora differ in their n-grams of tags (Dziadzio et al., section V).

The tables call the first corpus S and the second T, as the paper calls speech and text.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, count, product
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from morphgrid.arrays import Bools, Floats, Ints
from morphgrid.errors import UserError
from morphgrid.languages.base import Tag

Sentences = Iterable[tuple[str, Sequence[Tag]]]
Table = list[list[str]]

SIGNIFICANT = 3.8  # chi-squared with one degree of freedom, at the 5 % level
ORDERS = (1, 2, 3)
# The paper's values of k. It gives none for `pos-gnc` trigrams, so ours continue its series.
TOP = {
    "pos": {1: (2, 5, 10), 2: (35, 70, 140), 3: (250, 500, 1000)},
    "pos-gnc": {1: (20, 40, 80), 2: (400, 800, 1600), 3: (2000, 4000, 8000)},
}
_TYPICAL = 10
_QUARTERS = 4


class Counts(NamedTuple):
    """N-gram counts. `s` and `t` have a row for each sample: the whole, two halves and two quarters."""

    names: list[str]
    ngrams: Ints
    s: Ints
    t: Ints


def compare(a: Sentences, b: Sentences, seed: int = 0) -> dict[str, Table]:
    """Compare two corpora, in the tables `corpora`, `round_robin` (II), `overlap` (III) and `typical`."""
    index: dict[Tag, int] = defaultdict(count().__next__)
    rng = np.random.default_rng(seed)
    texts = [_Text(sentences, index, rng, name) for name, sentences in (("first", a), ("second", b))]
    names = {"pos": [tag.pos for tag in index], "pos-gnc": [":".join(filter(None, tag)) for tag in index]}
    counts = {(tagset, n): _count(texts, names[tagset], n) for tagset in TOP for n in ORDERS}
    sizes = [[side, *map(str, text.sizes)] for side, text in zip("ST", texts, strict=True)]
    return {
        "corpora": [["corpus", "paragraphs", "sentences", "segments"], *sizes],
        "round_robin": round_robin({n: counts["pos", n] for n in ORDERS}),
        "overlap": overlap(counts),
        "typical": typical({n: counts["pos", n] for n in ORDERS}),
    }


def log_likelihood(a: Ints, b: Ints) -> Floats:
    """Return 2 a ln(a / Ea) + 2 b ln(b / Eb) for each unit, where Ea = Na (a + b) / (Na + Nb)."""
    pooled = (a + b) / max(a.sum() + b.sum(), 1)
    terms: list[Floats] = [xlogy(n, n) - xlogy(n, n.sum() * pooled) for n in (a, b)]
    return 2 * (terms[0] + terms[1])


def round_robin(counts: dict[int, Counts]) -> Table:
    """Tabulate how many n-grams differ at the 5 % level, over 25 pairs across corpora and 10 within each."""
    table = [["n", "S-T", "S-T sd", "S-S", "S-S sd", "T-T", "T-T sd"]]
    for n, (_, _, s, t) in counts.items():
        table.append([str(n)])
        for pairs in (product(s, t), combinations(s, 2), combinations(t, 2)):
            differing = [np.count_nonzero(log_likelihood(*pair) > SIGNIFICANT) for pair in pairs]
            table[-1] += [f"{np.mean(differing):.1f}", f"{np.std(differing, ddof=1):.1f}"]
    return table


def overlap(counts: dict[tuple[str, int], Counts]) -> Table:
    """Tabulate how many of their k commonest n-grams two samples share; empty if one has fewer than k."""
    columns = [f"{pair} over {base}" for base in ("k", "union") for pair in ("S-T", "S-S", "T-T")]
    table = [["tags", "n", "k", *columns]]
    for (tagset, n), (_, _, s, t) in counts.items():
        for k in TOP[tagset][n]:
            shared = [_shared(*pair, k) for pair in ((s[0], t[0]), (s[1], s[2]), (t[1], t[2]))]
            over_k = ["" if both is None else f"{100 * both / k:.1f}" for both in shared]
            over_union = ["" if both is None else f"{100 * both / (2 * k - both):.1f}" for both in shared]
            table.append([tagset, str(n), str(k), *over_k, *over_union])
    return table


def _shared(a: Ints, b: Ints, k: int) -> int | None:
    if min(np.count_nonzero(a), np.count_nonzero(b)) < k:
        return None
    first, second = (np.argsort(-counts, kind="stable")[:k] for counts in (a, b))
    return len(np.intersect1d(first, second))


def typical(counts: dict[int, Counts]) -> Table:
    """Tabulate, for each corpus, the n-grams that are most significantly commoner in it than in the other."""
    table = [
        ["typical of", "n", "n-gram", "log-likelihood", "S count", "T count", "S per 1000", "T per 1000"]
    ]
    for (side, sign), (n, (names, ngrams, s, t)) in product((("S", 1), ("T", -1)), counts.items()):
        statistic = log_likelihood(s[0], t[0])
        rates = [1000 * whole / max(whole.sum(), 1) for whole in (s[0], t[0])]
        found = np.flatnonzero((sign * (rates[0] - rates[1]) > 0) & (statistic > SIGNIFICANT))
        for i in found[np.argsort(-statistic[found], kind="stable")[:_TYPICAL]]:
            figures = [f"{statistic[i]:.1f}", str(s[0, i]), str(t[0, i]), *(f"{r[i]:.2f}" for r in rates)]
            table.append([side, str(n), " ".join(names[tag] for tag in ngrams[i]), *figures])
    return table


class _Text:
    """Each token's tag and sentence, and the samples that hold it. Samples are made of whole paragraphs."""

    def __init__(self, text: Sentences, index: dict[Tag, int], rng: np.random.Generator, name: str) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        tags: list[int] = []
        paragraphs, lengths = [], []
        for paragraph, sentence in text:
            if sentence:
                tags += map(index.__getitem__, sentence)
                paragraphs.append(numbers[paragraph])
                lengths.append(len(sentence))
        if len(numbers) < _QUARTERS:
            raise UserError(
                f"The {name} corpus has {len(numbers)} paragraphs. Give one with at least {_QUARTERS}, "
                "so that it can be divided into samples."
            )
        self.sizes = len(numbers), len(lengths), len(tags)
        self.tags, self.sentence = np.array(tags), np.repeat(np.arange(len(lengths)), lengths)
        half, quarter = rng.permutation(len(numbers)) % 2, rng.permutation(len(numbers)) % _QUARTERS
        chosen = np.array([half >= 0, half == 0, half == 1, quarter == 0, quarter == 1])
        self.samples: Bools = chosen[:, np.repeat(paragraphs, lengths)]


def _count(texts: list[_Text], names: list[str], n: int) -> Counts:
    """Count the n-grams within sentences. They are numbered alphabetically, which settles ties in rank."""
    distinct, ids = np.unique(names, return_inverse=True)
    shape = (len(distinct),) * n
    starts = [np.flatnonzero(t.sentence[n - 1 :] == t.sentence[: len(t.tags) - n + 1]) for t in texts]
    keys = [
        np.ravel_multi_index([ids[text.tags[at + i]] for i in range(n)], shape)
        for text, at in zip(texts, starts, strict=True)
    ]
    ngrams, inverse = np.unique(np.concatenate(keys), return_inverse=True)
    s, t = (
        np.array([np.bincount(own[sample[at]], minlength=len(ngrams)) for sample in text.samples])
        for text, at, own in zip(texts, starts, np.split(inverse, [len(keys[0])]), strict=True)
    )
    return Counts(distinct.tolist(), np.stack(np.unravel_index(ngrams, shape), axis=1), s, t)

"""Combining systems: the words of least expected error under a mixture of their posteriors.

Kaldi's lattice-mbr-decode (Xu, Povey, Mangu and Zhu, 2011) does the search. It can put together a sentence
that no system proposed, from the parts on which most agree.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from morphgrid import kaldi
from morphgrid.rescoring.nbest import NBest
from morphgrid.scoring.align import align

Words = tuple[str, ...]
NEGLIGIBLE = 1e-3
"""Hypotheses below this share of the likeliest one's posterior are left out."""


def posteriors(lists: NBest, weights: Mapping[str, float], sharpness: float) -> dict[str, dict[Words, float]]:
    """Return each hypothesis's posterior within its list: the softmax of -sharpness * cost."""
    costs = lists.costs(weights)
    shares = np.exp(sharpness * (costs.min(axis=1, keepdims=True) - costs))
    shares /= shares.sum(axis=1, keepdims=True)
    return {
        name: dict(zip((entry.words for entry in entries), row.tolist(), strict=False))
        for (name, entries), row in zip(lists.lists.items(), shares, strict=True)
    }


def combine(systems: Sequence[Mapping[str, Mapping[Words, float]]]) -> dict[str, Words]:
    """Return each utterance's words of least expected error. The systems' posteriors count equally."""
    pooled = defaultdict[str, dict[Words, float]](lambda: defaultdict(float))
    for system in systems:
        for name, shares in system.items():
            for words, share in shares.items():
                pooled[name][words] += share
    if not pooled:
        return {}
    symbols = ["", *sorted({word for shares in pooled.values() for words in shares for word in words})]
    numbers = {word: number for number, word in enumerate(symbols)}
    text = "".join(f"{name}\n{_tree(shares, numbers)}\n" for name, shares in pooled.items())
    found = kaldi.run("lattice-mbr-decode", "ark,t:-", "ark,t:-", stdin=text.encode()).decode()
    return {name: tuple(symbols[int(n)] for n in rest) for name, *rest in map(str.split, found.splitlines())}


def _tree(shares: Mapping[Words, float], numbers: Mapping[str, int]) -> str:
    """Return the hypotheses as a text CompactLattice in the form of a prefix tree."""
    states: dict[Words, int] = {(): 0}
    arcs, finals, least = [], [], NEGLIGIBLE * max(shares.values())
    for words, share in shares.items():
        if share >= least:
            for end in range(1, len(words) + 1):
                if words[:end] not in states:
                    states[words[:end]] = len(states)
                    source, target = states[words[: end - 1]], states[words[:end]]
                    arcs.append(f"{source} {target} {numbers[words[end - 1]]} 0,0,\n")
            finals.append(f"{states[words]} {-np.log(share):.5f},0,\n")
    return "".join(arcs + finals)


def confidences(words: Sequence[str], systems: Sequence[Mapping[Words, float]]) -> list[float]:
    """Return each word's confidence: the posterior of the hypotheses that have it in the same place."""
    agreeing = [0.0] * len(words)
    for shares in systems:
        for other, share in shares.items():
            pairs = (pair for pair in align(words, other) if pair[0] is not None)
            for place, (word, rival) in enumerate(pairs):
                agreeing[place] += (word == rival) * share / len(systems)
    return agreeing

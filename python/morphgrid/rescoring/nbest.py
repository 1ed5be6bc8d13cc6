"""The N-best lists of a set as padded arrays, to be ranked again under many weights."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from morphgrid.array_files import load_arrays, save_arrays
from morphgrid.arrays import Floats, Ints
from morphgrid.rescoring.search import Hypothesis

SEARCH_WEIGHTS = ("lm_weight", "word_penalty")


class NBest:
    """N-best lists with a row per utterance and a column per rank. Flat values follow `hypotheses`."""

    def __init__(self, lists: Mapping[str, Sequence[Hypothesis]], penalties: Iterable[float]) -> None:
        self.lists = {utterance: list(entries) for utterance, entries in lists.items() if entries}
        self.utterances = tuple(self.lists)
        self.hypotheses = [entry for entries in self.lists.values() for entry in entries]
        sizes = np.array([len(entries) for entries in self.lists.values()], dtype=np.int64)
        self.filled = np.arange(sizes.max(initial=1)) < sizes[:, None]
        self.acoustic = self.padded(entry.acoustic for entry in self.hypotheses)
        self.graph = self.padded(entry.graph for entry in self.hypotheses)
        self.penalties = self.padded(penalties)
        self.features: dict[str, Floats] = {}

    @classmethod
    def of(cls, lists: Mapping[str, Sequence[Hypothesis]], spellings: Sequence[str]) -> "NBest":
        """Wrap the result of `search.nbest`, charging the word penalty as it does, so both rank alike."""
        hypotheses = (entry for entries in lists.values() for entry in entries)
        return cls(lists, (sum(" " in spellings[token] for token in entry.tokens) for entry in hypotheses))

    def padded(self, values: Iterable[float]) -> Floats:
        """Lay out one value per hypothesis as a table, with zeros after the end of a list."""
        flat = np.fromiter(values, dtype=np.float64)
        if len(flat) != len(self.hypotheses):
            raise ValueError(f"Got {len(flat)} values for {len(self.hypotheses)} hypotheses.")
        table = np.zeros(self.filled.shape)
        table[self.filled] = flat
        return table

    def add(self, name: str, costs: Iterable[float]) -> None:
        """Add a feature: one finite cost per hypothesis, of which less is better."""
        table = self.padded(costs)
        if name in SEARCH_WEIGHTS or not np.isfinite(table).all():
            raise ValueError(f"Feature {name} needs finite costs and a name other than {SEARCH_WEIGHTS}.")
        self.features[name] = table

    def costs(self, weights: Mapping[str, float]) -> Floats:
        """Return acoustic / lm_weight + graph + word_penalty * words + weighted features, as a table.

        `lm_weight` defaults to 1, and other weights to 0. Past a list's end it is infinite.
        """
        costs = self.acoustic / weights.get("lm_weight", 1.0) + self.graph
        costs += weights.get("word_penalty", 0.0) * self.penalties
        for name in sorted(weights.keys() - SEARCH_WEIGHTS):
            costs += weights[name] * self.features[name]
        return np.where(self.filled, costs, np.inf)

    def ranks(self, weights: Mapping[str, float]) -> Ints:
        """Return each row's column of least cost. The earlier hypothesis wins a tie."""
        return np.asarray(self.costs(weights).argmin(axis=1))

    def choose(self, weights: Mapping[str, float]) -> dict[str, Hypothesis]:
        """Return each utterance's hypothesis of least cost under these weights."""
        chosen = zip(self.utterances, self.ranks(weights).tolist(), strict=True)
        return {utterance: self.lists[utterance][rank] for utterance, rank in chosen}

    def save(self, path: Path) -> None:
        sizes = {utterance: len(entries) for utterance, entries in self.lists.items()}
        texts = [(" ".join(entry.words), entry.tokens) for entry in self.hypotheses]
        names = sorted(self.features)
        tables = [self.acoustic, self.graph, self.penalties, *(self.features[name] for name in names)]
        save_arrays(path, [sizes, texts, names], {"costs": np.stack(tables)[:, self.filled].ravel()})

    @classmethod
    def load(cls, path: Path) -> "NBest":
        (sizes, texts, names), arrays = load_arrays(path)
        acoustic, graph, penalties, *features = arrays["costs"].reshape(3 + len(names), len(texts)).tolist()
        entries = (
            Hypothesis(tuple(words.split()), tuple(tokens), *costs)
            for (words, tokens), *costs in zip(texts, acoustic, graph, strict=True)
        )
        lists = cls({utterance: list(islice(entries, size)) for utterance, size in sizes.items()}, penalties)
        for name, costs in zip(names, features, strict=True):
            lists.add(name, costs)
        return lists

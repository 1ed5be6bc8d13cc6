"""A back-off model as sorted arrays, and vectorised queries of it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from morphgrid.array_files import load_folder, save_folder
from morphgrid.arrays import Bools, Floats, Ints, find, ranges, sums
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.names import END, START, escape

LOG_ZERO = -99.0
_BATCH = 1 << 20
_NODES_AT_ONCE = 1 << 15


def millionths(logs: Floats) -> Ints:
    """Round log10 values to the six decimals of an ARPA file, and return them in whole millionths."""
    return np.rint(np.clip(logs.astype(np.float64), LOG_ZERO, -LOG_ZERO) * 1e6).astype(np.int32)


class Model:
    """A trie whose nodes are numbered by order, then alphabetically.

    Node 0 is the empty history and node 1 + t is the unigram of token t. The n-gram that extends node h
    by token t has the key `h * len(vocabulary) + t`, so the keys are sorted. A state is a node.
    `logprobs` and `backoffs` are log10, one for each node.
    """

    def __init__(
        self, vocabulary: list[str], sizes: Sequence[int], keys: Ints, logprobs: Floats, backoffs: Floats
    ) -> None:
        self.vocabulary = vocabulary
        self.sizes = [int(size) for size in sizes]
        self.order = len(sizes)
        self.keys = keys
        self.logprobs = logprobs
        self.backoffs = backoffs
        self.levels = [slice(*bounds) for bounds in pairwise(accumulate(self.sizes, initial=1))]

    @cached_property
    def start(self) -> int:
        """The state after <s>."""
        return int(self._states[1 + self.vocabulary.index(START)])

    @cached_property
    def end(self) -> int:
        """The token id of </s>."""
        return self.vocabulary.index(END)

    def ids(self, tokens: Iterable[str]) -> Ints:
        """Return the ids of a text's tokens, -1 for those outside the vocabulary."""
        return np.array([self._index.get(escape(token), -1) for token in tokens], np.int32)

    def advance(self, states: Ints, tokens: Ints) -> tuple[Floats, Ints]:
        """Return the log10 probability of each token in its state, and the state after it.

        Token -1 gives NaN and the empty history.
        """
        logprobs, after = np.empty(len(states)), np.empty(len(states), np.int64)
        for first in range(0, len(states), _BATCH):
            batch = slice(first, first + _BATCH)
            logprobs[batch], nodes = self._back_off(states[batch], tokens[batch], self.links)
            after[batch] = self._states[nodes]
        return logprobs, after

    def score(self, sentences: Iterable[Sequence[str]]) -> list[Floats]:
        """Return each sentence's log10 probabilities: of every token (NaN if unknown), and then of </s>."""
        corpus = Corpus.from_sentences(sentences)
        logprobs = self.score_corpus(corpus)
        return [logprobs[a:b] for a, b in pairwise(corpus.boundaries + np.arange(len(corpus) + 1))]

    def score_corpus(self, corpus: Corpus) -> Floats:
        """Return the log10 probabilities that `score` would, but for all sentences in one array."""
        tokens = np.insert(self.ids(corpus.vocabulary)[corpus.tokens], corpus.boundaries[1:], self.end)
        firsts = corpus.boundaries[:-1] + np.arange(len(corpus))
        # Each pass lets every place see one token further back, so long sentences cost no more passes.
        states = np.zeros(len(tokens), np.int64)
        for _ in range(self.order):
            states[firsts] = self.start
            logprobs, after = self.advance(states, tokens)
            states = np.roll(after, 1)
        return logprobs

    def mass(self, states: Ints, subset: Bools) -> Floats:
        """Return the total probability, in each state, of the tokens marked in `subset`."""
        size = len(self.vocabulary)
        states, inverse = np.unique(np.asarray(states, np.int64), return_inverse=True)
        firsts = np.searchsorted(self.keys, states * size)
        lengths = np.searchsorted(self.keys, (states + 1) * size) - firsts
        nodes, owners = ranges(firsts, lengths), np.repeat(np.arange(len(states)), lengths)
        chosen = subset[self.keys[nodes] % size]
        nodes, owners = nodes[chosen], owners[chosen]
        total = sums(owners, self.probabilities(nodes), len(states))
        longer = states > 0
        if longer.any():
            # M(h) = sum of p(w | h) + bow(h) (M(h') - sum of p(w | h')), over the w listed after h.
            listed = nodes >= self.levels[0].stop
            covered = sums(owners[listed], self.lower_probabilities(nodes[listed]), len(states))
            rest = np.maximum(self.mass(self.links[states[longer]], subset) - covered[longer], 0)
            total[longer] += 10.0 ** self.backoffs[states[longer]].astype(np.float64) * rest
        return total[inverse]

    def probabilities(self, nodes: Ints | slice) -> Floats:
        """Return p(c | a b) for each n-gram `a b c`."""
        return 10.0 ** self.logprobs[nodes].astype(np.float64)

    def lower_probabilities(self, nodes: Ints | slice) -> Floats:
        """Return p(c | b) for each n-gram `a b c`."""
        histories, tokens = self.split(nodes)
        shorter, links = self.links[histories], self.links[nodes]
        logprobs = self.logprobs[links].astype(np.float64)
        # The link is `b c` itself, unless the model does not list that. Only then is a search needed.
        unlisted = np.flatnonzero(self.keys[links] // len(self.vocabulary) != shorter)
        logprobs[unlisted] = self._back_off(shorter[unlisted], tokens[unlisted], self.links)[0]
        return 10.0**logprobs

    def split(self, nodes: Ints | slice) -> tuple[Ints, Ints]:
        """Return the history's node and the last token of each n-gram."""
        keys = self.keys[nodes]
        histories = keys // len(self.vocabulary)
        return histories, keys - histories * len(self.vocabulary)

    def ngrams(self, nodes: Ints | slice, order: int) -> Ints:
        """Return the token ids of n-grams of one order, a row for each."""
        return np.stack(self.columns(nodes, order), axis=1, dtype=np.int32)

    def columns(self, nodes: Ints | slice, order: int) -> list[Ints]:
        """Return the first token of each of some n-grams of one order, then the second, and so on."""
        columns = []
        for _ in range(order):
            nodes, tokens = self.split(nodes)
            columns.append(tokens)
        return columns[::-1]

    @cached_property
    def links(self) -> Ints:
        """For each node, the longest of its proper suffixes that is also a node. It backs off to that one."""
        links = np.zeros(len(self.keys), np.int32)
        for level in self.levels[1:]:
            histories, tokens = self.split(level)
            links[level] = self._back_off(links[histories], tokens, links)[1]
        return links

    @cached_property
    def _states(self) -> Ints:
        """For each node, its longest suffix that has a back-off weight or is the history of an n-gram."""
        matters = self.backoffs != 0
        for first in range(1, len(self.keys), _NODES_AT_ONCE):
            matters[self.keys[first : first + _NODES_AT_ONCE] // len(self.vocabulary)] = True
        states = np.arange(len(self.keys), dtype=np.int32)
        for level in self.levels:
            for first in range(level.start, level.stop, _NODES_AT_ONCE):
                idle = first + np.flatnonzero(~matters[first : min(first + _NODES_AT_ONCE, level.stop)])
                states[idle] = states.take(self.links.take(idle))
        return states

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.vocabulary)}

    def _back_off(self, states: Ints, tokens: Ints, links: Ints) -> tuple[Floats, Ints]:
        """Return each token's log10 probability, and the node of the longest n-gram that matched it."""
        nodes = tokens.astype(np.int64) + 1
        logprobs = np.where(tokens < 0, np.nan, 0.0)
        waiting = np.flatnonzero((states > 0) & (tokens >= 0))
        states = states[waiting]
        while len(waiting):
            found = find(self.keys, states.astype(np.int64) * len(self.vocabulary) + tokens[waiting])
            hit = found >= 0
            nodes[waiting[hit]] = found[hit]
            waiting, states = waiting[~hit], states[~hit]
            logprobs[waiting] += self.backoffs[states]
            states = links[states]
            waiting, states = waiting[states > 0], states[states > 0]
        return logprobs + self.logprobs[nodes], nodes

    def save(self, folder: Path) -> None:
        arrays = {"keys": self.keys, "logprobs": self.logprobs, "backoffs": self.backoffs}
        header = {"sizes": self.sizes, "vocabulary": self.vocabulary}
        save_folder(folder, header, {**arrays, "links": self.links, "states": self._states})

    @classmethod
    def load(cls, folder: Path) -> "Model":
        header, arrays = load_folder(folder)
        keys, logprobs, backoffs = (arrays[name] for name in ("keys", "logprobs", "backoffs"))
        model = cls(header["vocabulary"], header["sizes"], keys, logprobs, backoffs)
        model.links, model._states = arrays["links"], arrays["states"]
        return model

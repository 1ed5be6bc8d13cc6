"""A class language model: P(word | history) = the sum over classes of P(word | class) P(class | history).

The classes of earlier words are summed over too, as in an HMM, so this is a true distribution over words.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from morphgrid.arrays import Floats
from morphgrid.files import read_json, write_json
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.model import Model

CLASSES_PER_WORD = 3
"""The most classes kept per word. Rarer ones are mostly tagging errors, and count as its commonest class."""


def train_class_model(folder: Path, words: Corpus, classes: Corpus, order: int, smoothing: str) -> None:
    """Estimate a class model into `folder`, from a text's words and their classes, token for token."""
    base = len(classes.vocabulary)
    keys = words.tokens.astype(np.int64) * base + classes.tokens
    pairs, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    kept, counted_as = defaultdict[int, Counter[int]](Counter), np.empty(len(pairs), np.int32)
    for index in np.argsort(-counts, kind="stable").tolist():
        word, label = divmod(int(pairs[index]), base)
        counted_as[index] = label if len(kept[word]) < CLASSES_PER_WORD else next(iter(kept[word]))
        kept[word][int(counted_as[index])] += int(counts[index])
    labels = counted_as[which]
    sizes = np.bincount(labels, minlength=base)
    used = [name for name, size in zip(classes.vocabulary, sizes, strict=True) if size]
    counted = count(Corpus(classes.vocabulary, labels, classes.boundaries), order, used)
    estimate(counted, smoothing).save(folder / "classes")
    emissions = {
        words.vocabulary[word]: {
            classes.vocabulary[label]: n / int(sizes[label]) for label, n in by_class.items()
        }
        for word, by_class in kept.items()
    }
    write_json(folder / "emissions.json", emissions)


class ClassModel:
    def __init__(self, folder: Path) -> None:
        self._model = Model.load(folder / "classes")
        self._emissions: dict[str, dict[str, float]] = read_json(folder / "emissions.json")

    def score(self, sentences: Sequence[Sequence[str]]) -> Floats:
        """Return log10 P of each word and of each sentence's end, in one array. An unknown word has NaN."""
        corpus = Corpus.from_sentences(sentences)
        end = len(corpus.vocabulary)
        labels, shares = np.full((end + 1, CLASSES_PER_WORD), -1), np.zeros((end + 1, CLASSES_PER_WORD))
        shares[:, 0], labels[end, 0] = 1, self._model.end
        for number, word in enumerate(corpus.vocabulary):
            emissions = self._emissions.get(word, {})
            labels[number, : len(emissions)], shares[number, : len(emissions)] = (
                self._model.ids(emissions),
                list(emissions.values()),
            )
        tokens = np.insert(corpus.tokens, corpus.boundaries[1:], end)
        result = np.zeros(len(tokens))
        # The forward algorithm on all sentences at once: a row for each place in the text and class history.
        places = corpus.boundaries[:-1] + np.arange(len(corpus))
        states, weights = np.full(len(places), self._model.start), np.ones(len(places))
        while len(places):
            row, column = np.nonzero(shares[tokens[places]])
            places, words = places[row], tokens[places[row]]
            log10, states = self._model.advance(states[row], labels[words, column])
            weights = weights[row] * shares[words, column] * np.nan_to_num(10**log10, nan=1)
            np.add.at(result, places, weights)
            going = words != end
            keys = (places[going].astype(np.int64) << 32) + states[going]
            keys, merged = np.unique(keys, return_inverse=True)
            weights = np.bincount(merged, (weights / result[places])[going]).astype(np.float64)
            places, states = (keys >> 32) + 1, keys & 0xFFFFFFFF
        return np.where(labels[tokens, 0] < 0, np.nan, np.log10(result))


def interpolation_weight(class_scores: Floats, word_scores: Floats) -> float:
    """Return the class model's share that makes these tokens likeliest, by expectation-maximisation."""
    known = ~np.isnan(class_scores + word_scores)
    ratios, weight = 10 ** (word_scores - class_scores)[known], 0.5
    for _ in range(200):
        weight = float(np.mean(weight / (weight + (1 - weight) * ratios)))
    return weight

"""Accuracy on held-out lexicon entries. `pytest -s` prints the figures of docs/russian-pronunciation.md."""

import re
import zlib

import numpy as np
import pytest

from morphgrid.languages.ru import stress_lexicon
from morphgrid.languages.ru.stress_analogy import Analogy
from morphgrid.languages.ru.stress_lexicon import ENCODING, VOWELS

ENDING = re.compile(
    "(?:[аеиоуыэюяйь]|ого|его|ом|ем|ам|ям|ым|им|ах|ях|ых|их|ов|ев|л|ть|ет|ит|ут|ют|ат|ят|шь|ми)*(?:ся|сь)?$"
)


def rough_stem(word):
    return word[: max(3, ENDING.search(word).start())]


@pytest.mark.parametrize(
    ("group", "least"), [(str, 0.87), pytest.param(rough_stem, 0.79, marks=pytest.mark.full)]
)
def test_analogy_stresses_most_unseen_words_rightly(group, least):
    entries = stress_lexicon.load()
    words = [word.decode(ENCODING) for word in entries.words.tolist()]
    held_out = np.array([zlib.crc32(group(word).encode()) % 50 == 0 for word in words])
    test = entries.take(held_out)
    # Homographs have no one answer, and words of one vowel no wrong one.
    _, first, count = np.unique(test.words, return_index=True, return_counts=True)
    test = test.take(first[count == 1])
    test = test.take(np.array([sum(map(word.decode(ENCODING).count, VOWELS)) > 1 for word in test.words]))

    known = entries.take(~held_out)
    chance, yo = Analogy(known, known.backwards())(test.words)
    right = chance.argmax(axis=1) == test.stress
    says_yo = yo[np.arange(len(yo)), chance.argmax(axis=1)] > 0.5
    found = (right & says_yo & test.yo).sum()
    precision, recall = found / says_yo.sum(), found / test.yo.sum()
    print(f"{len(right)} words: stress {right.mean():.1%}, ё precision {precision:.0%}, recall {recall:.0%}")
    assert right.mean() > least
    assert precision > 0.5
    assert recall > 0.45

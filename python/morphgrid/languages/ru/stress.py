"""Which vowel of a word is stressed, and which е is ё.

The sources, most trusted first: our table of frequent words, pymorphy3's dictionary (ё only), rules for
surnames, the gruut lexicon, and analogy. A text's own stress marks and ё then add readings and shift the
weights.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from morphgrid.languages.base import STRESS
from morphgrid.languages.ru import stress_lexicon, surnames
from morphgrid.languages.ru.dictionary import analyser
from morphgrid.languages.ru.g2p import Reading
from morphgrid.languages.ru.stress_analogy import Analogy
from morphgrid.languages.ru.stress_lexicon import ENCODING, VOWELS, WIDTH
from morphgrid.languages.ru.stress_table import FREQUENT

Weights = dict[Reading, float]

RUNNER_UP = 0.3
"""Analogy's second guess is kept if it is at least this likely, relative to the first."""
MINOR = 0.1
"""The least weight of an attested reading. A new ё with a smaller share is taken for a typo."""
FIRST_LISTED = 1.0
"""The extra weight of the reading that the lexicon lists first for a homograph."""
PRIOR = 0.9
"""Our own readings count as this many occurrences in a text. At under 1, a single stress mark wins."""
OVERRULING = 0.9
"""Analogy adds a reading that the lexicon lacks if its probability is at least this."""
# First parts of compounds whose ё has only a secondary stress: трёхэта́жный.
_COMPOUND = re.compile(f"(?:т|четы)р[её]х(?=.*[{VOWELS}ё])")


class Stresser:
    """Finds the stressed vowel and the ё of words, from all the sources above."""

    def __init__(self, forward: stress_lexicon.Entries, backward: stress_lexicon.Entries) -> None:
        self._entries = forward
        self._analogy = Analogy(forward, backward)
        morphology = analyser()
        self._forms = morphology.dictionary.words
        self._substitutes = morphology.char_substitutes

    def __call__(self, words: Sequence[str], spellings: Mapping[str, Mapping[str, int]]) -> list[Weights]:
        """Return the weighted readings of each plain word. Every word must have a vowel."""
        offsets = [_offset(word) for word in words]
        keys = np.array(
            [word[at : at + WIDTH - 1].encode(ENCODING) for word, at in zip(words, offsets, strict=True)],
            f"S{WIDTH}",
        )
        chance, yo = self._analogy(keys)
        first, last = (rows.tolist() for rows in self._entries.rows_of(keys))
        # Column 2i is "letter i is stressed", and 2i + 1 is "letter i is ё".
        joint = np.stack([chance * (1 - yo), chance * yo], axis=2).reshape(len(words), 2 * WIDTH)
        guesses: list[list[tuple[int, float]]] = [[] for _ in words]
        likely = joint >= RUNNER_UP * joint.max(axis=1, keepdims=True)
        for (row, column), value in zip(np.argwhere(likely).tolist(), joint[likely].tolist(), strict=True):
            guesses[row].append((column, value))

        results = []
        for row, (word, offset) in enumerate(zip(words, offsets, strict=True)):
            weights = FREQUENT.get(word)
            attested = True
            if weights is None:
                listed = [
                    2 * self._entries.stress.item(entry) + self._entries.yo.item(entry)
                    for entry in range(first[row], last[row])
                ]
                attested = bool(listed)
                options = _options(listed, joint[row], guesses[row])
                spelling = word.replace("рех", "рёх", 1) if offset and _COMPOUND.match(word) else word
                weights = {_reading(spelling, offset + column // 2, column % 2): p for column, p in options}
                if word.endswith(surnames.ENDINGS):
                    weights = self._with_surname(word, weights)
                if "е" in word:
                    weights = self._with_dictionary_yo(word, weights)
            if word in spellings:
                weights = _with_evidence(word, weights, attested, spellings[word])
            results.append(weights)
        return results

    def _with_surname(self, word: str, weights: Weights) -> Weights:
        places = {reading.stress: weight for reading, weight in weights.items()}
        corrected = surnames.surname_stress(word, places, self._listed)
        if corrected is places:
            return weights
        known = {reading.stress: reading for reading in weights}
        return {known.get(at, Reading(word, at)): weight for at, weight in corrected.items()}

    def _listed(self, word: str) -> list[int]:
        if word in FREQUENT:
            return [reading.stress for reading in FREQUENT[word]]
        key, words = word.encode(ENCODING), self._entries.words
        return list(self._entries.stress[words.searchsorted(key) : words.searchsorted(key, "right")].tolist())

    def _with_dictionary_yo(self, word: str, weights: Weights) -> Weights:
        """Make the readings' spellings those that pymorphy3 has, if it knows the word."""
        forms: list[str] = self._forms.similar_keys(word, self._substitutes)
        if not forms:
            return weights
        result = {reading: weight for reading, weight in weights.items() if reading.spelling in forms}
        for form in forms:
            if all(reading.spelling != form for reading in result):
                result |= _respelt(form, weights, MINOR if result else 1.0)
        return result


def _options(
    listed: list[int], joint: NDArray[np.float64], guesses: list[tuple[int, float]]
) -> list[tuple[int, float]]:
    """Return the lexicon's columns with weights. Analogy's `guesses` fill a gap, or add a very likely one."""
    if len(guesses) == 1 and listed == [guesses[0][0]]:  # a shortcut for most words
        return [(listed[0], 1.0)]
    guesses = sorted(guesses, key=lambda guess: -guess[1])
    if not listed:
        return guesses[:2]
    options = [
        (column, MINOR + joint.item(column) + FIRST_LISTED * (column == listed[0])) for column in listed
    ]
    column, chance = guesses[0]
    if chance >= OVERRULING and all(column // 2 != other // 2 for other in listed):
        options.append((column, MINOR * max(weight for _, weight in options)))
    return options


def _offset(word: str) -> int:
    """Return where the part with the main stress begins: трёх|этажный. In an overlong word, it is the end."""
    if len(word) >= WIDTH:
        return max(0, max(map(word.rfind, VOWELS)) - WIDTH // 2)
    first_part = _COMPOUND.match(word)
    return first_part.end() if first_part else 0


def _reading(word: str, stress: int, yo: int) -> Reading:
    return Reading(word[:stress] + "ё" + word[stress + 1 :] if yo else word, stress)


def _respelt(spelling: str, weights: Weights, mass: float) -> Weights:
    """Divide `mass` among a spelling's readings. It is stressed on its ё, or else where `weights` say."""
    yo = spelling.rfind("ё")
    secondary = _COMPOUND.match(spelling) and spelling.count("ё") == 1
    if yo >= 0 and not secondary:
        return {Reading(spelling, yo): mass}
    places = {reading.stress: weight for reading, weight in weights.items()}
    total = sum(places.values())
    return {Reading(spelling, place): mass * weight / total for place, weight in places.items()}


def _with_evidence(word: str, prior: Weights, attested: bool, counts: Mapping[str, int]) -> Weights:
    """Add a text's marked spellings to the prior.

    Most writers mark nothing. So an unmarked spelling only adds weight to the prior, and very little if the
    prior is a guess.
    """
    backing = (PRIOR + counts.get(word, 0)) * (1.0 if attested else MINOR) / sum(prior.values())
    weights = {reading: weight * backing for reading, weight in prior.items()}
    certain = set(prior) if attested else set()
    for form, count in sorted(counts.items()):
        spelling = form.replace(STRESS, "")
        # Of two marks, the first is a secondary stress.
        marked = len(form[: max(form.rfind(STRESS), 0)].replace(STRESS, "")) - 1
        if marked >= 0 and word[marked] in VOWELS:
            found = {Reading(spelling, marked): float(count)}
            certain.update(found)
        elif "ё" in spelling:
            found = _respelt(spelling, prior, count)
        else:
            continue
        for reading, weight in found.items():
            weights[reading] = weights.get(reading, 0.0) + weight
    least = MINOR * sum(weights.values())
    return {r: max(weight, least) for r, weight in weights.items() if weight >= least or r in certain}


@cache
def stresser() -> Stresser:
    """Return the shared `Stresser`, which is loaded on first use."""
    return Stresser(*stress_lexicon.load_both_ways())

"""Russian pronunciations, aligned to letters."""

import re
from collections.abc import Iterable, Mapping, Sequence

from morphgrid.languages.base import Letters, Pronunciation
from morphgrid.languages.ru.g2p import Reading, transcribe
from morphgrid.languages.ru.initialisms import spelt_share
from morphgrid.languages.ru.stress import stresser
from morphgrid.languages.ru.stress_lexicon import VOWELS
from morphgrid.languages.ru.stress_table import FREQUENT, reading

_BATCH = 2000
_VOWEL = re.compile(f"[{VOWELS}]")
# Vowel-less words that are sounds, not abbreviations: гм, тсс, брр, and whatever has a sign or й.
_SOUND = re.compile("[гхк]+м+|м{2,}|[тш]с+|ш{2,}|[бфхгт]п?р{2,}|п[сф]+т?|.*[ьъй].*")
_NAME_READINGS = "А бЭ вЭ гЭ дЭ Е жЭ зЭ И кА Эл Эм Эн О пЭ Эр Эс тЭ У Эф хА цЭ чЕ шА щА Ы Э Ю Я"
_NAMES = {
    letter: sum(name, ())
    for letter, name in zip(
        "абвгдежзиклмнопрстуфхцчшщыэюя",
        transcribe([reading(name) for name in _NAME_READINGS.split()]),
        strict=True,
    )
}


def pronounce(
    words: Iterable[str], spellings: Mapping[str, Mapping[str, int]]
) -> dict[str, list[Pronunciation]]:
    """Return each plain word's pronunciations, likeliest first. See `Language.pronounce`."""
    distinct = list(dict.fromkeys(words))
    result = {}
    for start in range(0, len(distinct), _BATCH):
        batch = distinct[start : start + _BATCH]
        found = _read([word for word in batch if _VOWEL.search(word)], spellings)
        for word in batch:
            weights = _with_letter_names(word, found[word]) if word in found else _without_stress(word)
            result[word] = _ranked(weights)
    return result


def _with_letter_names(word: str, weights: dict[Letters, float]) -> dict[Letters, float]:
    """Add a word's letter-by-letter pronunciation if it may be an initialism. For МГУ it is the only one."""
    if word in FREQUENT or not (share := spelt_share(word)):
        return weights
    scale = (1 - share) / sum(weights.values())
    others = {letters: weight * scale for letters, weight in weights.items() if scale}
    return others | {_spelt(word): share}


def _spelt(word: str) -> Letters:
    return tuple(_NAMES[letter] for letter in word)


def _read(
    words: Sequence[str], spellings: Mapping[str, Mapping[str, int]]
) -> dict[str, dict[Letters, float]]:
    if not words:
        return {}
    readings = stresser()(words, spellings)
    transcribed = iter(transcribe([one for weights in readings for one in weights]))
    return {
        word: _merged(word, transcribed, weights.values())
        for word, weights in zip(words, readings, strict=True)
    }


def _merged(word: str, transcribed: Iterable[Letters], weights: Iterable[float]) -> dict[Letters, float]:
    """Take a transcription for each weight, cut off a clitic's context, and sum the weights of equals."""
    result: dict[Letters, float] = {}
    for weight, letters in zip(weights, transcribed, strict=False):
        own = letters[: len(word)]
        result[own] = result.get(own, 0.0) + weight
    return result


def _without_stress(word: str) -> dict[Letters, float]:
    """Pronounce a word without vowels: a clitic or interjection as written (гм), else by letter names."""
    if word in FREQUENT:
        return _merged(word, transcribe(list(FREQUENT[word])), FREQUENT[word].values())
    if not _SOUND.fullmatch(word):
        return {_spelt(word): 1.0}
    (letters,) = transcribe([Reading(word, -1)])
    # A word of only ь or ъ has no sound, but a lexicon entry needs a phone.
    return {letters if any(letters) else (("j",), *letters[1:]): 1.0}


def _ranked(weights: Mapping[Letters, float]) -> list[Pronunciation]:
    if len(weights) == 1:
        return [Pronunciation(next(iter(weights)))]
    total = sum(weights.values())
    ranked = sorted(weights.items(), key=lambda item: -item[1])
    return [Pronunciation(letters, weight / total) for letters, weight in ranked]

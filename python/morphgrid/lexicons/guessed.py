"""Pronunciations, in a supplied lexicon's own phones, for the words that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from morphgrid.languages.base import Language, Phones, Pronunciation
from morphgrid.lexicons.aligned import Entry

_MOST_EXAMPLES = 5000


def guess(
    words: Sequence[str], supplied: Sequence[Entry], language: Language
) -> dict[str, list[Pronunciation]]:
    """Guess the words' pronunciations in the phones of the `supplied` lexicon, letter by letter.

    The language's rules first give each letter a sound. The letter then gets the phones that the lexicon most
    often has for that letter with that sound. Without rules, it gets its commonest phones. A word is left out
    if it has a letter that the lexicon never uses.
    """
    examples = dict(supplied[:: len(supplied) // _MOST_EXAMPLES + 1])
    in_alphabet = [
        word for word in (*examples, *words) if language.alphabet and not word.strip(language.alphabet)
    ]
    by_rule = language.pronounce(in_alphabet) if in_alphabet else {}

    def letters_with_sounds(word: str) -> Iterator[tuple[str, Phones | None]]:
        return zip(word, by_rule[word][0].letters if word in by_rule else [None] * len(word), strict=True)

    counts = defaultdict[tuple[str, Phones | None], Counter[Phones]](Counter)
    for word, variants in examples.items():
        for (letter, sound), phones in zip(letters_with_sounds(word), variants[0].letters, strict=True):
            for key in {(letter, sound), (letter, None)}:
                counts[key][phones] += 1
    found = {}
    for word in words:
        choices = [counts.get(key) or counts[key[0], None] for key in letters_with_sounds(word)]
        if all(choices) and any(letters := tuple(choice.most_common(1)[0][0] for choice in choices)):
            found[word] = [Pronunciation(letters)]
    return found

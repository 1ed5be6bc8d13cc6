"""Pronunciations, in a supplied lexicon's own phones, for the words that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from morphgrid.languages.base import Language, Phones, Pronunciation
from morphgrid.lexicons.aligned import Entry

_MOST_EXAMPLES = 5000


def guess(
    words: Sequence[str], supplied: Sequence[Entry], language: Language
) -> dict[str, list[Pronunciation]]:
    """Pronounce the words by the language's rules, and translate the result letter by letter.

    A letter that the rules sound in some way gets the phones that the lexicon most often gives it where the
    rules sound it so. Without rules, it gets its commonest phones. A word with a new letter is passed over.
    """
    examples = dict(supplied[:: len(supplied) // _MOST_EXAMPLES + 1])
    ruled = [word for word in (*examples, *words) if language.alphabet and not word.strip(language.alphabet)]
    by_rule = language.pronounce(ruled) if ruled else {}

    def sounded(word: str) -> Iterator[tuple[str, Phones | None]]:
        return zip(word, by_rule[word][0].letters if word in by_rule else [None] * len(word), strict=True)

    counts = defaultdict[tuple[str, Phones | None], Counter[Phones]](Counter)
    for word, variants in examples.items():
        for (letter, sound), phones in zip(sounded(word), variants[0].letters, strict=True):
            for key in {(letter, sound), (letter, None)}:
                counts[key][phones] += 1
    found = {}
    for word in words:
        choices = [counts.get(key) or counts[key[0], None] for key in sounded(word)]
        if all(choices) and any(letters := tuple(choice.most_common(1)[0][0] for choice in choices)):
            found[word] = [Pronunciation(letters)]
    return found

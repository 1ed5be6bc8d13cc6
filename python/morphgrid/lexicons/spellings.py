"""What a text's stress marks and optional diacritics say about its words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from morphgrid.languages.base import Language


def count_spellings(
    sentences: Iterable[Sequence[str]], language: Language
) -> tuple[dict[str, int], dict[str, dict[str, int]]]:
    """Return the count of each plain word, commonest first, and the counts of each word's spellings.

    A plain word has no stress marks or optional diacritics. Only the words that are sometimes written with
    them have their spellings counted.
    """
    return by_plain_word(Counter(chain.from_iterable(sentences)).items(), language)


def by_plain_word(
    spellings: Iterable[tuple[str, int]], language: Language
) -> tuple[dict[str, int], dict[str, dict[str, int]]]:
    """Return the same as `count_spellings`, from spellings that are already counted."""
    counts, written = dict[str, int](), dict[str, dict[str, int]]()
    for spelling, count in spellings:
        word = language.plain(spelling)
        if word != spelling and word not in written:
            written[word] = {word: counts[word]} if word in counts else {}
        if word in written:
            written[word][spelling] = count
        counts[word] = counts.get(word, 0) + count
    ranked = sorted(sorted(counts), key=counts.__getitem__, reverse=True)
    return {word: counts[word] for word in ranked}, {
        word: written[word] for word in counts if word in written
    }

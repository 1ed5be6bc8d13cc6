"""What a text's stress marks and optional diacritics say about its words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from morphgrid.languages.base import Language


def count_spellings(
    sentences: Iterable[Sequence[str]], language: Language
) -> tuple[dict[str, int], dict[str, dict[str, int]]]:
    """Count the plain words, commonest first, and the spellings of those ever written otherwise."""
    written = defaultdict[str, dict[str, int]](dict)
    for spelling, count in Counter(chain.from_iterable(sentences)).items():
        written[language.plain(spelling)][spelling] = count
    counts = {word: sum(forms.values()) for word, forms in written.items()}
    ranked = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
    return ranked, {word: forms for word, forms in written.items() if forms.keys() != {word}}

"""The phone set that each kind of lexicon gives."""

from collections.abc import Iterable, Mapping, Sequence

from morphgrid.languages.base import Language

NOISE = "spn"
"""The phone of a training word that a supplied lexicon lacks."""


def phone_groups(
    kind: str,
    language: Language,
    supplied: Mapping[str, Iterable[Sequence[str]]],
    training: Iterable[Sequence[str]],
) -> list[list[str]]:
    """Return the phones, grouped by the tree root that they share.

    A language without a known alphabet takes its letters from the `training` transcripts.
    """
    if kind == "supplied":
        names = sorted({phone for variants in supplied.values() for variant in variants for phone in variant})
        return [[name] for name in [*names, NOISE]]
    letters = language.alphabet or sorted({letter for words in training for letter in "".join(words)})
    return language.phones() if kind == "phonemic" else [[letter] for letter in letters]

"""Errors as NIST's sclite counts them.

sclite aligns with costs 3, 3 and 4 for an insertion, a deletion and a substitution. Its total is
therefore at times above the Levenshtein distance, and never below it.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import kaldialign

from morphgrid.errors import UserError

GAP = ""


class EditCounts(NamedTuple):
    substitutions: int
    deletions: int
    insertions: int

    @property
    def errors(self) -> int:
        return sum(self)


def align(ref: Sequence[str], hyp: Sequence[str]) -> list[tuple[str | None, str | None]]:
    """Pairs of a reference word and a hypothesis word, with None opposite an insertion or a deletion."""
    return [
        (said or None, heard or None) for said, heard in kaldialign.align(ref, hyp, GAP, sclite_mode=True)
    ]


def edit_counts(ref: Sequence[str], hyp: Sequence[str]) -> EditCounts:
    pairs = align(ref, hyp)
    deletions, insertions = len(pairs) - len(hyp), len(pairs) - len(ref)
    return EditCounts(
        sum(said != heard for said, heard in pairs) - deletions - insertions, deletions, insertions
    )


def error_counts(
    references: Mapping[str, Sequence[str]], hypotheses: Mapping[str, Sequence[str]]
) -> dict[str, int]:
    """The errors of each reference, in their order. One without a hypothesis is all deleted."""
    if strays := sorted(hypotheses.keys() - references.keys()):
        raise UserError(
            f"{len(strays)} hypotheses have no reference, such as {strays[0]}. "
            "Check that both come from the same set and use the same utterance ids."
        )
    return {name: edit_counts(words, hypotheses.get(name, ())).errors for name, words in references.items()}


def characters(words: Sequence[str]) -> str:
    """What the character error rate compares and divides by. The spaces between words count."""
    return " ".join(words)


def character_error_counts(
    references: Mapping[str, Sequence[str]], hypotheses: Mapping[str, Sequence[str]]
) -> dict[str, int]:
    """`error_counts` over the `characters` of sequences of words."""
    return error_counts(
        {name: characters(words) for name, words in references.items()},
        {name: characters(words) for name, words in hypotheses.items()},
    )

"""Errors as NIST's sclite counts them.

sclite aligns with costs 3, 3 and 4 for an insertion, a deletion and a substitution. Its total is
therefore at times above the Levenshtein distance, and never below it. Alignments of equal
cost can differ in their errors (3 substitutions, or 2 deletions and 2 insertions), so ties must break
as sclite's do; those of kaldialign's `sclite_mode` do not.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import kaldialign

from morphgrid.errors import UserError

GAP_COST = 3
SUBSTITUTION_COST = 4


class EditCounts(NamedTuple):
    substitutions: int
    deletions: int
    insertions: int

    @property
    def errors(self) -> int:
        return sum(self)


def align(ref: Sequence[str], hyp: Sequence[str]) -> list[tuple[str | None, str | None]]:
    """Pairs of a reference word and a hypothesis word, with None opposite an insertion or a deletion."""
    # Words that agree at either end need no search, and most do.
    head = _agreeing(ref, hyp)
    tail = _agreeing(ref[head:][::-1], hyp[head:][::-1])
    middle = _cheapest(ref[head : len(ref) - tail], hyp[head : len(hyp) - tail])
    return [
        *((word, word) for word in ref[:head]),
        *middle,
        *((word, word) for word in ref[len(ref) - tail :]),
    ]


def _agreeing(ref: Sequence[str], hyp: Sequence[str]) -> int:
    shorter = min(len(ref), len(hyp))
    return next((i for i in range(shorter) if ref[i] != hyp[i]), shorter)


def _cheapest(ref: Sequence[str], hyp: Sequence[str]) -> list[tuple[str | None, str | None]]:
    costs = [[GAP_COST * j for j in range(len(hyp) + 1)]]
    for said in ref:
        above = costs[-1]
        row = [above[0] + GAP_COST]
        for heard, diagonal, up in zip(hyp, above, above[1:], strict=False):
            row.append(
                diagonal
                if said == heard
                else min(diagonal + SUBSTITUTION_COST, up + GAP_COST, row[-1] + GAP_COST)
            )
        costs.append(row)

    # From the end, sclite prefers a pair of words, then an insertion, then a deletion.
    pairs: list[tuple[str | None, str | None]] = []
    i, j = len(ref), len(hyp)
    while i or j:
        if i and j and (ref[i - 1] == hyp[j - 1] or costs[i][j] == costs[i - 1][j - 1] + SUBSTITUTION_COST):
            i, j = i - 1, j - 1
            pairs.append((ref[i], hyp[j]))
        elif j and costs[i][j] == costs[i][j - 1] + GAP_COST:
            j -= 1
            pairs.append((None, hyp[j]))
        else:
            i -= 1
            pairs.append((ref[i], None))
    return pairs[::-1]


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
    _check_utterances(references, hypotheses)
    return {name: edit_counts(words, hypotheses.get(name, ())).errors for name, words in references.items()}


def characters(words: Sequence[str]) -> str:
    """What the character error rate compares and divides by. The spaces between words count."""
    return " ".join(words)


def character_error_counts(
    references: Mapping[str, Sequence[str]], hypotheses: Mapping[str, Sequence[str]]
) -> dict[str, int]:
    """The Levenshtein distance between the `characters` of each reference and of its hypothesis."""
    _check_utterances(references, hypotheses)
    return {
        name: int(kaldialign.edit_distance(characters(words), characters(hypotheses.get(name, ())))["total"])
        for name, words in references.items()
    }


def _check_utterances(references: Mapping[str, object], hypotheses: Mapping[str, object]) -> None:
    if strays := sorted(hypotheses.keys() - references.keys()):
        raise UserError(
            f"{len(strays)} hypotheses have no reference, such as {strays[0]}. "
            "Check that both come from the same set and use the same utterance ids."
        )

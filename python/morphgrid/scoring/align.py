"""Word errors of one utterance at a time, counted as NIST's sclite counts them, and character errors."""

from collections.abc import Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from morphgrid.scoring.alignments import (
    GAP_COST,
    SUBSTITUTION_COST,
    EditCounts,
    Pairs,
    align_all,
    check_utterances,
)

# `_cheapest` takes cubic time, but is quicker than `align_all` up to this many words on each side.
_FEW_WORDS = 100
_COSTS = (GAP_COST, GAP_COST, SUBSTITUTION_COST)


def align(ref: Sequence[str], hyp: Sequence[str]) -> Pairs:
    """Pair the words of a reference and a hypothesis, with None opposite an insertion or a deletion."""
    # Words that agree at either end need no search, and most do. The counts are still sclite's, but if a
    # word is repeated at the start, sclite may pair the other copy of it.
    head = _common_prefix_length(ref, hyp)
    tail = _common_prefix_length(ref[head:][::-1], hyp[head:][::-1])
    middle = _cheapest(ref[head : len(ref) - tail], hyp[head : len(hyp) - tail])
    return [
        *((word, word) for word in ref[:head]),
        *middle,
        *((word, word) for word in ref[len(ref) - tail :]),
    ]


def _common_prefix_length(ref: Sequence[str], hyp: Sequence[str]) -> int:
    shorter = min(len(ref), len(hyp))
    return next((i for i in range(shorter) if ref[i] != hyp[i]), shorter)


def _cheapest(ref: Sequence[str], hyp: Sequence[str]) -> Pairs:
    """Return the alignment of lowest cost.

    rapidfuzz gives the costs, but the path is traced here, because its own alignment weighs all errors
    equally.
    """
    if ref and hyp and max(len(ref), len(hyp)) > _FEW_WORDS:
        return align_all({"": ref}, {"": hyp}).pairs("")

    def cost(i: int, j: int) -> int:
        return Levenshtein.distance(ref[:i], hyp[:j], weights=_COSTS)

    # From the end, sclite prefers a pair of words, then an insertion, then a deletion.
    pairs: Pairs = []
    i, j = len(ref), len(hyp)
    while i or j:
        if i and j and (ref[i - 1] == hyp[j - 1] or cost(i, j) == cost(i - 1, j - 1) + SUBSTITUTION_COST):
            i, j = i - 1, j - 1
            pairs.append((ref[i], hyp[j]))
        elif not i or (j and cost(i, j) == cost(i, j - 1) + GAP_COST):
            j -= 1
            pairs.append((None, hyp[j]))
        else:
            i -= 1
            pairs.append((ref[i], None))
    return pairs[::-1]


def cut_as(parts: Sequence[Sequence[str]], hyp: Sequence[str]) -> list[list[str]]:
    """Split the hypothesis into one piece for each part of the reference, following their alignment."""
    if len(parts) == 1:
        return [list(hyp)]
    owners = (place for place, part in enumerate(parts) for _ in part)
    pieces, place = [list[str]() for _ in parts], 0
    for ref_word, hyp_word in align([word for part in parts for word in part], hyp):
        place = place if ref_word is None else next(owners)
        pieces[place] += [] if hyp_word is None else [hyp_word]
    return pieces


def edit_counts(ref: Sequence[str], hyp: Sequence[str]) -> EditCounts:
    """Count the substitutions, deletions and insertions as sclite does."""
    pairs = align(ref, hyp)
    deletions, insertions = len(pairs) - len(hyp), len(pairs) - len(ref)
    return EditCounts(sum(a != b for a, b in pairs) - deletions - insertions, deletions, insertions)


def error_counts(
    references: Mapping[str, Sequence[str]], hypotheses: Mapping[str, Sequence[str]]
) -> dict[str, int]:
    """Return the number of errors of each reference, in order. A missing hypothesis counts as empty."""
    return dict(zip(references, align_all(references, hypotheses).errors.tolist(), strict=True))


def characters(words: Sequence[str]) -> str:
    """Return the string on which the character error rate is measured. It includes the spaces."""
    return " ".join(words)


def character_error_counts(
    references: Mapping[str, Sequence[str]], hypotheses: Mapping[str, Sequence[str]]
) -> dict[str, int]:
    """Return the Levenshtein distance between the `characters` of each reference and of its hypothesis."""
    check_utterances(references, hypotheses)
    return {
        name: Levenshtein.distance(characters(words), characters(hypotheses.get(name, ())))
        for name, words in references.items()
    }

"""How much of each n-gram's count a smoothing leaves to it (Chen and Goodman 1998; Katz 1987)."""

import logging
from collections.abc import Callable

import numpy as np

from morphgrid.arrays import Floats, Ints
from morphgrid.ngram.linear import bucket

log = logging.getLogger(__name__)

# The middle of each discount's range (0, r), for texts whose counts of counts give no estimate.
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
KATZ_LIMIT = 7

# A rule takes each n-gram's count and history, and each history's total and number of distinct followers. It
# returns each n-gram's discounted count, and each history's total by which that is divided.
Rule = Callable[[Ints, Ints, Floats, Floats], tuple[Floats | Ints, Floats]]


def rule(smoothing: str, seen: list[int], order: int, k: float, predictable: int, linear: Floats) -> Rule:
    """Return the smoothing's rule for the n-grams of one order. `seen` has their counts of counts."""
    if smoothing.startswith("kneser-ney"):
        taken = kneser_ney(seen, order, modified=smoothing == "kneser-ney")
        return lambda c, history, total, followers: (c - taken.take(c, mode="clip"), total)
    if smoothing == "good-turing":
        shares = good_turing(seen, order)
        return lambda c, history, total, followers: (c * shares.take(c, mode="clip"), total)
    if smoothing == "additive":
        return lambda c, history, total, followers: (c + k * (c > 0), total + k * predictable)
    if smoothing == "linear":
        return lambda c, history, total, followers: (c * linear[bucket(total)][history], total)
    # Witten-Bell adds one to the total for each distinct follower, and leaves that mass to unseen tokens.
    return lambda c, history, total, followers: (c, total + followers)


def counts_of_counts(frequency: Ints) -> Ints:
    """Return an array whose entry r is the number of n-grams seen r times, up to `KATZ_LIMIT` + 1."""
    return np.array([np.count_nonzero(frequency == r) for r in range(KATZ_LIMIT + 2)])


def kneser_ney(n: list[int], order: int, modified: bool) -> Floats:
    """Return what is subtracted from counts of 0, 1, 2, and 3 or more.

    With Y = n1 / (n1 + 2 n2), the original subtracts Y and the modified D(r) = r - (r + 1) Y n(r+1) / n(r).
    """
    discounts = [0.0]
    if all(n[1 : 5 if modified else 3]):
        y = n[1] / (n[1] + 2 * n[2])
        discounts = [r - (r + 1) * y * n[r + 1] / n[r] if modified else y for r in (1, 2, 3)]
    if min(discounts) > 0:
        log.info("%d-grams: Kneser-Ney discounts %.4f, %.4f, %.4f", order, *discounts)
    else:
        discounts = list(FALLBACK_DISCOUNTS) if modified else [FALLBACK_DISCOUNTS[0]] * 3
        log.warning(
            "%d-grams: those seen 1 to 4 times (%d, %d, %d, %d) give no Kneser-Ney estimate; "
            "using the discounts %g, %g, %g",
            *(order, *n[1:5], *discounts),
        )
    return np.array([0.0, *discounts])


def good_turing(n: list[int], order: int) -> Floats:
    """Return the factor for each count 0, 1, ..., and last that for counts above the limit k, which is 1.

    d(r) = (r* / r - A) / (1 - A), where r* = (r + 1) n(r+1) / n(r) and A = (k + 1) n(k+1) / n(1).
    """
    shares = np.ones(KATZ_LIMIT + 2)
    if order == 1:
        return shares
    limit = next((k for k in range(KATZ_LIMIT, 0, -1) if n[k + 1]), 0)
    for r in range(1, limit + 1):
        if n[1] and n[r] and (limit + 1) * n[limit + 1] != n[1]:
            ratio, a = (r + 1) * n[r + 1] / (r * n[r]), (limit + 1) * n[limit + 1] / n[1]
            share = (ratio - a) / (1 - a)
            # SRILM's test. Where A > 1, as with letters, it lets through a share above 1.
            if ratio <= 1 and share > 0:
                shares[r] = share
    log.log(
        logging.INFO if (shares[1:-1] < 1).all() else logging.WARNING,
        "%d-grams: Good-Turing discounts keep %s of the counts 1 to %d (1 where there is no estimate)",
        *(order, ", ".join(f"{share:.4g}" for share in shares[1:-1]), KATZ_LIMIT),
    )
    return shares

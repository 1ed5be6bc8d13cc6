"""Choose the weights of a linear cost by a smooth measure of the errors, near given starting weights.

Each row of a table is one decision, such as an utterance, and each column one of its choices. A choice's
posterior is the softmax of -sharpness * cost. A row's loss is -log E[exp(-RISK * errors)] / RISK. For a small
RISK that is the expected errors, which alone would always gain from sharper posteriors. For a large one it is
the log likelihood of the best choice, which ignores how bad the others are.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Floats

RISK = 2.0
PRIOR = 2.0
"""The width of a Gaussian prior on each weight, in nats per standard deviation of the weight's cost."""
_CALIBRATING = 10.0
"""The RISK for finding the starting sharpness. A small RISK may choose one so high that no slope is left."""
_SHARPNESSES = np.geomspace(0.03, 100, 48)  # in nats per standard deviation of the cost


class Term(NamedTuple):
    """A cost for each choice, with the start and the limits of its weight. Equal limits fix the weight."""

    costs: Floats
    start: float
    lowest: float
    highest: float


class Choices:
    """A table with the errors of each choice. `filled` marks the entries that hold a choice."""

    def __init__(self, errors: Floats, filled: Bools) -> None:
        self._filled, self._errors = filled, errors

    def spread(self, costs: Floats) -> float:
        """Return the standard deviation of a cost within a row."""
        return float(np.sqrt((self._centred(costs) ** 2).sum() / max(1, self._filled.sum())))

    def sharpness(self, costs: Floats) -> float:
        """Return the factor that makes the best posteriors of these costs, whatever their scale."""
        centred = self._centred(costs)
        if (spread := self.spread(costs)) < 1e-9:
            return 1.0
        tried = _SHARPNESSES / spread
        # The second term picks a moderate value if dev has no errors to learn from.
        losses = [
            self._loss(one * centred, _CALIBRATING)[0] + 0.02 * np.log(one * spread / 2) ** 2 for one in tried
        ]
        return float(tried[np.argmin(losses)])

    def tune(self, terms: Mapping[str, Term]) -> tuple[dict[str, float], float]:
        """Return the weights with the lowest loss, and the sharpness that goes with them.

        A cost that never differs within a row keeps its starting weight. If no fixed weight sets the scale of
        the others, they are scaled so that the total cost keeps its starting standard deviation, and the
        sharpness makes up for that scaling.
        """
        from scipy.optimize import minimize  # It is slow to load, and only dev needs it.

        weights = {name: term.start for name, term in terms.items()}
        spreads = {name: self.spread(term.costs) for name, term in terms.items()}
        if not (names := [name for name in terms if spreads[name] > 1e-9]):
            return weights, 1.0
        tables = np.stack([self._centred(terms[name].costs) / spreads[name] for name in names])
        limits = np.array([terms[name][1:] for name in names]).T
        scales = np.array([spreads[name] for name in names])
        sharpness = self.sharpness(np.einsum("k,kij->ij", limits[0] * scales, tables))
        scales *= sharpness
        start, lowest, highest = limits * scales

        def loss(point: Floats) -> tuple[float, Floats]:
            # The last coordinate is the log of a factor on the sharpness.
            factor = np.exp(point[-1])
            natural = factor * point[:-1]
            value, slopes = self._loss(np.einsum("k,kij->ij", natural, tables), RISK)
            gradient = np.einsum("kij,ij->k", tables, slopes) + (natural - start) / PRIOR**2
            value += float(((natural - start) ** 2).sum()) / (2 * PRIOR**2)
            return value, np.append(factor * gradient, gradient @ natural)

        is_anchored = ((lowest == highest) & (start != 0)).any()
        if not is_anchored:  # Until the scale is known, only the signs can be constrained.
            lowest, highest = np.where(lowest < 0, -np.inf, 0), np.where(highest > 0, np.inf, 0)
        bounds = [*zip(lowest, highest, strict=True), (-5, 5) if is_anchored else (0, 0)]
        found = minimize(loss, np.append(start, 0), jac=True, method="L-BFGS-B", bounds=bounds).x
        found, factor = found[:-1], float(np.exp(found[-1]))
        before, after = (self.spread(np.einsum("k,kij->ij", at, tables)) for at in (start, found))
        if not is_anchored and before and after:
            factor = 1 / _nearest_allowed_factor(before / after, found / scales, limits[1:])
            found /= factor
        weights |= dict(zip(names, np.clip(found / scales, *limits[1:]).tolist(), strict=True))
        return weights, sharpness * factor

    def _centred(self, costs: Floats) -> Floats:
        costs = np.where(self._filled, costs, 0)
        means = costs.sum(axis=1, keepdims=True) / self._filled.sum(axis=1, keepdims=True)
        return np.where(self._filled, costs - means, 0)

    def _loss(self, costs: Floats, risk: float) -> tuple[float, Floats]:
        """Return the loss, and its slope in each cost."""
        costs = np.where(self._filled, costs, np.inf)
        (total, shares), (good, good_shares) = softmin(costs), softmin(costs + risk * self._errors)
        return float((good - total).sum()) / risk, (good_shares - shares) / risk


def _nearest_allowed_factor(factor: float, weights: Floats, limits: Floats) -> float:
    """Return the factor nearest to the given one that keeps weights inside their limits, if there is any."""
    ends = np.sort(limits[:, weights != 0] / weights[weights != 0], axis=0)
    least, most = 1.1 * ends[0].max(), ends[1].min() / 1.1
    return float(np.clip(factor, least, most)) if least < most else factor


def softmin(costs: Floats) -> tuple[Floats, Floats]:
    """Return each row's -log sum(exp(-costs)), and each cost's share of that sum."""
    least = costs.min(axis=1, keepdims=True)
    shares = np.exp(least - costs)
    totals = shares.sum(axis=1, keepdims=True)
    return (least - np.log(totals))[:, 0], shares / totals

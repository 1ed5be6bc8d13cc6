"""Choose weights on a grid that grows when the best point lies at its edge."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from morphgrid.errors import UserError

EXTENSION = 3  # The number of values that are added to a range at a time.
NEIGHBOURS = (0.25, 0.5, 0.25)  # The kernel that smooths the errors, to break ties.
SURVEY = (0.5, 0.7, 0.85, 1.2, 1.5, 2)  # Multiples of a tuned weight, at which its curve is measured.


@dataclass(frozen=True)
class Range:
    """The values to try first, and the limits to which they may be extended. A single value is fixed."""

    values: Sequence[float]
    lowest: float
    highest: float

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and highest weight, which are equal if it is fixed."""
        return (self.lowest, self.highest) if len(self.values) > 1 else (self.values[0], self.values[0])

    def nearest(self, weight: float) -> float:
        """Return a weight rounded to three significant digits, within the limits."""
        return float(np.clip(float(f"{weight:.3g}"), *self.limits))


@dataclass(frozen=True)
class Tuned:
    weights: dict[str, float]
    errors: float
    points: list[tuple[dict[str, float], float]]  # all weights tried, with their errors
    at_limit: tuple[str, ...]  # the weights that ended on a limit of their range


def tune(
    errors_of: Callable[[list[dict[str, float]]], Sequence[float]], ranges: Mapping[str, Range]
) -> Tuned:
    """Return the weights with the fewest errors of all that were tried. No point is evaluated twice.

    One or two weights are searched in full. More are searched a pair at a time, from the middle of the
    ranges, until no pair brings a gain. A small dev set gives many ties: these go to the point with the
    best neighbours, and then to the middle of the plateau.
    """
    axes = {name: sorted(set(map(float, span.values))) for name, span in ranges.items()}
    for name, axis in axes.items():
        if not axis or axis[0] < ranges[name].lowest or axis[-1] > ranges[name].highest:
            raise UserError(f"Give values of {name} from {ranges[name].lowest} to {ranges[name].highest}.")
    free = [name for name, axis in axes.items() if len(axis) > 1]
    best = {name: axis[(len(axis) - 1) // 2] for name, axis in axes.items()}
    seen: dict[tuple[float, ...], float] = {}

    def best_in_plane(plane: Sequence[str]) -> dict[str, float]:
        grid = list(product(*(axes[name] if name in plane else [best[name]] for name in axes)))
        if fresh := [point for point in grid if point not in seen]:
            errors = errors_of([dict(zip(axes, point, strict=True)) for point in fresh])
            seen.update(zip(fresh, errors, strict=True))
        chosen = _middle_of_best([seen[point] for point in grid], [len(axes[name]) for name in plane])
        return dict(zip(axes, grid[chosen], strict=True))

    least = np.inf
    while True:
        for plane in combinations(free, min(2, len(free))):
            while True:
                best = best_in_plane(plane)
                wider = {name: _extended(axes[name], best[name], ranges[name]) for name in plane}
                if all(wider[name] == axes[name] for name in plane):
                    break
                axes.update(wider)
        if not seen[tuple(best.values())] < least:
            break
        least = seen[tuple(best.values())]
    return Tuned(
        best,
        seen[tuple(best.values())],
        [(dict(zip(axes, point, strict=True)), errors) for point, errors in sorted(seen.items())],
        tuple(name for name in free if best[name] in (ranges[name].lowest, ranges[name].highest)),
    )


def surveyed(
    errors_of: Callable[[list[dict[str, float]]], Sequence[float]],
    ranges: Mapping[str, Range],
    weights: dict[str, float],
) -> Tuned:
    """Measure the errors around weights that were found in another way, varying one weight at a time."""
    free = [name for name, span in ranges.items() if len(span.values) > 1]
    points = [weights]
    for name in free:
        span, chosen = ranges[name], weights[name]
        around = (span.nearest(chosen * factor) for factor in SURVEY)
        values = sorted({*span.values, *around} - {chosen})
        points += [weights | {name: float(value)} for value in values]
    errors = errors_of(points)
    stuck = tuple(name for name in free if weights[name] in (ranges[name].lowest, ranges[name].highest))
    return Tuned(weights, errors[0], list(zip(points, errors, strict=True)), stuck)


def _middle_of_best(errors: Sequence[float], shape: Sequence[int]) -> int:
    """Return the best point's index. Ties go to the best neighbours, and then to the most central point."""
    surface = smooth = np.array(errors, dtype=np.float64).reshape(shape or 1)
    for axis in range(surface.ndim):
        first = np.arange(surface.shape[axis]) - len(NEIGHBOURS) // 2
        shifted = [smooth.take(first + step, axis, mode="clip") for step in range(len(NEIGHBOURS))]
        smooth = np.tensordot(NEIGHBOURS, shifted, 1)
    plateau = surface == surface.min()
    places = np.argwhere(plateau)
    off_centre = ((places - places.mean(axis=0)) ** 2).sum(axis=1)
    return int(np.flatnonzero(plateau)[np.lexsort((off_centre, smooth[plateau]))[0]])


def _extended(axis: list[float], chosen: float, span: Range) -> list[float]:
    """Return the axis with further values beyond `chosen`, if that lies at one of its ends."""
    if chosen not in (axis[0], axis[-1]):
        return axis
    step = chosen - (axis[1] if chosen == axis[0] else axis[-2])
    beyond = (round(chosen + step * count, 9) for count in range(1, EXTENSION + 1))
    return sorted({*axis, *(float(min(max(value, span.lowest), span.highest)) for value in beyond)})

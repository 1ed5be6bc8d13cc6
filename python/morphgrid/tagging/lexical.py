"""An HMM's lexical probabilities P(segment | tag), over the training segments and one unknown segment."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from morphgrid.languages.base import Tag
from morphgrid.tagging.lexicon import Lexicon
from morphgrid.tagging.names import TaggerSmoothing

_ADDED = 0.5
_TRUSTED = 6
_ROUNDS = 30

Probability = Callable[[str], float]


@dataclass
class _Distribution:
    seen: dict[str, float]
    weight: float
    lower: Probability

    def __call__(self, segment: str) -> float:
        return self.seen.get(segment) or self.weight * self.lower(segment)


def lexical_model(lexicon: Lexicon, smoothing: TaggerSmoothing) -> dict[Tag, Probability]:
    """Estimate P(segment | tag). Back-off and linear smoothing fall back on the class, then the uniform."""
    by_tag: defaultdict[Tag, Counter[str]] = defaultdict(Counter)
    by_class: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for segment, tags in lexicon.counts.items():
        for full, count in tags.items():
            by_tag[lexicon.parse(full)][segment] += count
            by_class[lexicon.parse(full).pos][segment] += count
    size = len(lexicon.counts) + 1

    def uniform(segment: str) -> float:
        return 1 / size

    if smoothing == "additive":
        return {tag: _additive(counts, size, uniform) for tag, counts in by_tag.items()}
    if smoothing == "good-turing":
        return {tag: _good_turing(counts, uniform) for tag, counts in by_tag.items()}
    if smoothing == "back-off":
        classes = {pos: _witten_bell(counts, uniform) for pos, counts in by_class.items()}
        return {tag: _witten_bell(counts, classes[tag.pos]) for tag, counts in by_tag.items()}
    classes = {pos: _linear(counts, uniform, {}) for pos, counts in by_class.items()}
    model: dict[Tag, Probability] = {}
    for tag, counts in by_tag.items():
        # A token that is held out of its tag is held out of its class too.
        lower, in_class = classes[tag.pos], by_class[tag.pos]
        share = (1 - lower.weight) / max(in_class.total() - 1, 1)
        held_out = {segment: share * (in_class[segment] - 1) + lower.weight / size for segment in counts}
        model[tag] = _linear(counts, lower, held_out)
    return model


def _additive(counts: Counter[str], size: int, uniform: Probability) -> _Distribution:
    """Return the distribution (f + k) / (N + k n), with Lidstone's k = 0.5."""
    total = counts.total() + _ADDED * size
    return _back_off({segment: (count + _ADDED) / total for segment, count in counts.items()}, uniform)


def _good_turing(counts: Counter[str], uniform: Probability) -> _Distribution:
    """Leave n(1) / N to unseen segments. A small count r becomes (r + 1) n(r+1) / n(r), if that is less."""
    n = Counter(counts.values())
    adjusted = {r: (r + 1) * n[r + 1] / n[r] for r in n if r < _TRUSTED}
    kept = {segment: adjusted[r] if 0 < adjusted.get(r, 0) < r else r for segment, r in counts.items()}
    # One more observation keeps the share above 0 and below 1.
    scale = (1 - max(n[1], 0.5) / (counts.total() + 1)) / sum(kept.values())
    return _back_off({segment: count * scale for segment, count in kept.items()}, uniform)


def _witten_bell(counts: Counter[str], lower: Probability) -> _Distribution:
    total = counts.total() + len(counts)
    return _back_off({segment: count / total for segment, count in counts.items()}, lower)


def _back_off(seen: dict[str, float], lower: Probability) -> _Distribution:
    return _Distribution(seen, (1 - sum(seen.values())) / (1 - sum(map(lower, seen))), lower)


def _linear(counts: Counter[str], lower: Probability, held_out: Mapping[str, float]) -> _Distribution:
    """Return weight * f / N + (1 - weight) * lower, with the weight fitted by leave-one-out EM."""
    total, weight = counts.total(), 0.5
    frequency = np.array(list(counts.values()))
    own = (frequency - 1) / max(total - 1, 1)
    other = np.array([held_out.get(segment) or lower(segment) for segment in counts])
    for _ in range(_ROUNDS):
        produced = weight * own / (weight * own + (1 - weight) * other)
        weight = (float((frequency * produced).sum()) + 1) / (total + 2)
    seen = {s: weight * count / total + (1 - weight) * lower(s) for s, count in counts.items()}
    return _Distribution(seen, 1 - weight, lower)

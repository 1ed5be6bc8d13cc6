"""What the last pass of every cell shares: weights are tuned on dev, and reused for the test sets."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from morphgrid.engine.task import Task
from morphgrid.files import read_json, write_json
from morphgrid.pipeline import folders
from morphgrid.scoring.align import character_error_counts, edit_counts
from morphgrid.scoring.references import read_references
from morphgrid.scoring.tuning import Range, surveyed, tune
from morphgrid.scoring.words import scored_words

Words = tuple[str, ...]
Weights = dict[str, float]
Recogniser = Callable[[list[Weights]], list[dict[str, Words]]]
"""A function that returns each utterance's words under each setting of the weights."""
Fit = Callable[[Mapping[str, Sequence[str]]], Weights]
"""A function that finds the weights from dev's references, in place of a grid search."""


def rounded(weight: float) -> float:
    """Round a weight to two significant digits."""
    return float(f"{weight:.2g}")


def search_ranges(lm_weight: float, word_penalty: float = 0.0) -> dict[str, Range]:
    """Return the LM weights and word penalties to try first, around the expected ones."""
    weights = sorted({min(400, max(0.01, rounded(lm_weight * 1.1**step))) for step in range(-4, 5)})
    penalties = [min(20, max(-20, word_penalty + step / 2)) for step in range(-3, 4)]
    return {"lm_weight": Range(weights, 0.01, 400), "word_penalty": Range(penalties, -20, 20)}


class Weigh(Task, folders.Hypotheses):
    """A task that chooses hypotheses by weighted scores.

    On dev it is given `data`, and tunes the weights. On a test set it is given only `dev`, the same task's
    result on dev, so it cannot read the test transcripts.
    """

    stage = 9

    data: folders.Speech | None = None
    dev: folders.Hypotheses | None = None

    def settle_weights(
        self,
        recognise: Recogniser,
        ranges: Mapping[str, Range],
        by_letters: bool = False,
        fit: Fit | None = None,
    ) -> tuple[Weights, float]:
        """Tune the weights or copy dev's. Return them and the CPU seconds of tuning.

        Those seconds do not count as recognition time.
        """
        if self.dev:
            write_json(self.weights, weights := read_json(self.dev.weights))
            return weights, 0.0
        assert self.data
        started, references = self.cpu_seconds(), read_references(self.data.path / "dev")

        @cache
        def errors(name: str, words: Words) -> int:
            reference, hypothesis = references[name], scored_words(" ".join(words))
            if by_letters:
                letters = {name: ["".join(reference)]}, {name: ["".join(hypothesis)]}
                return character_error_counts(*letters)[name]
            return edit_counts(reference, hypothesis).errors

        def errors_of(points: list[Weights]) -> list[float]:
            return [
                sum(errors(name, best.get(name, ())) for name in references) for best in recognise(points)
            ]

        tuned = surveyed(errors_of, ranges, fit(references)) if fit else tune(errors_of, ranges)
        write_json(self.weights, tuned.weights)
        write_json(self.tuning, {"errors": tuned.errors, "points": tuned.points, "at_limit": tuned.at_limit})
        return tuned.weights, self.cpu_seconds() - started

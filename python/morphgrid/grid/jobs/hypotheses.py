"""What every cell's last pass shares: weights tuned on dev or taken from it, and the files it leaves."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from morphgrid.files import read_json, read_table, write_json, write_table
from morphgrid.grid.jobs.timing import cpu_seconds
from morphgrid.scoring.align import character_error_counts, edit_counts
from morphgrid.scoring.tuning import Range, tune
from morphgrid.scoring.words import scored_words

Words = tuple[str, ...]
Weights = dict[str, float]
Recogniser = Callable[[list[Weights]], list[dict[str, Words]]]
"""Each utterance's words under each setting of the weights."""


def references(data: Path, subset: str) -> dict[str, list[str]]:
    return {name: scored_words(" ".join(words)) for name, words in read_table(data / subset / "text").items()}


def rounded(weight: float) -> float:
    return float(f"{weight:.2g}")


def search_ranges(lm_weight: float, word_penalty: float = 0.0) -> dict[str, Range]:
    weights = sorted({min(400, max(0.01, rounded(lm_weight * 1.1**step))) for step in range(-4, 5)})
    penalties = [min(20, max(-20, word_penalty + step / 2)) for step in range(-3, 4)]
    return {"lm_weight": Range(weights, 0.01, 400), "word_penalty": Range(penalties, -20, 20)}


def settle_weights(
    out: Path,
    tuning: Mapping[str, Path],
    recognise: Recogniser,
    ranges: Mapping[str, Range],
    by_letters: bool = False,
) -> tuple[Weights, float]:
    """The weights, and the CPU seconds spent on finding them, which are no part of recognition."""
    if "dev" in tuning:
        weights: Weights = read_json(tuning["dev"] / "weights.json")
        write_json(out / "weights.json", weights)
        return weights, 0.0

    started, said = cpu_seconds(), references(tuning["data"], "dev")

    @cache
    def errors(name: str, words: Words) -> int:
        heard = scored_words(" ".join(words))
        if by_letters:
            return character_error_counts({name: ["".join(said[name])]}, {name: ["".join(heard)]})[name]
        return edit_counts(said[name], heard).errors

    def errors_of(points: list[Weights]) -> list[float]:
        return [sum(errors(name, heard.get(name, ())) for name in said) for heard in recognise(points)]

    tuned = tune(errors_of, ranges)
    write_json(out / "weights.json", tuned.weights)
    write_json(
        out / "tuning.json", {"errors": tuned.errors, "points": tuned.points, "at_limit": tuned.at_limit}
    )
    return tuned.weights, cpu_seconds() - started


def write_hypotheses(
    out: Path, words: Mapping[str, Sequence[str]], units: Mapping[str, Sequence[str]]
) -> None:
    write_table(out / "words.txt", words)
    write_table(out / "units.txt", units)

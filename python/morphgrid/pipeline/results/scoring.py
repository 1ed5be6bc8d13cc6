"""Stage 10: one cell's figures on one set, pooled over its folds."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, NotRequired, TypedDict

from morphgrid.corpora.speech.prepared import durations, pooled_name, speakers_of
from morphgrid.engine.task import Task
from morphgrid.files import read_json, read_table, write_json, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.weights import search_ranges
from morphgrid.pipeline.results.fit import Modelled, fit_figures, fit_measures
from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.references import read_references
from morphgrid.scoring.stored import save_alignments, save_word_scores
from morphgrid.scoring.words import scored_words

if TYPE_CHECKING:
    from morphgrid.scoring.figures import Measures

_AVERAGED = ("lm_weight", "word_penalty", "rescoring_weight", "alpha", "speech_hours")


class System(Modelled):
    """The inputs that only a cell of the grid has. A combination or an outside recogniser lacks them."""

    oracle: folders.Oracle
    word_probabilities: bool
    alpha: bool


class Fold(TypedDict):
    hypotheses: folders.Hypotheses
    data: folders.Speech
    system: System | None
    oracle: NotRequired[folders.Oracle]
    """The oracle errors of an outside recogniser's lists."""
    training: NotRequired[folders.Speech]
    """The speech that its acoustic model was trained on, unless that model was reused."""
    untimed: NotRequired[bool]
    """Whether a part of the recognition ran elsewhere, so that a real-time factor would mislead."""


class Score(Task, folders.Scores):
    """Align a cell's hypotheses with the references of a set, and write its figures."""

    stage = 10

    folds: Mapping[str, Fold]
    subset: str
    seed: int = 0
    by: str = "sentence"

    def run(self) -> None:
        from morphgrid.scoring.figures import error_rates, rate

        references: dict[str, list[str]] = {}
        hypotheses: dict[str, list[str]] = {}
        pooled: Measures = defaultdict(list)
        for name, fold in sorted(self.folds.items(), key=lambda item: f"{item[0]}/"):
            own = read_references(fold["data"].path / self.subset)
            found = read_table(fold["hypotheses"].words)
            for utterance, words in own.items():
                key = pooled_name(name, utterance)
                references[key], hypotheses[key] = words, scored_words(" ".join(found.get(utterance, ())))
            pooled["lost"] += own.keys() - found.keys()
            for measure, values in self._measures(name, fold, sum(map(len, own.values()))).items():
                pooled[measure] += values
        assert list(references) == sorted(references), "the arrays must be in the order of the files"
        write_table(self.references, references)
        write_table(self.hypotheses, hypotheses)
        save_alignments(self.path, alignments := align_all(references, hypotheses))
        save_word_scores(self.path, pooled["word_log10"])

        groups: list[Hashable] = list(map(tuple, references.values()))
        if self.by == "speaker":
            data = {name: fold["data"].path for name, fold in self.folds.items()}
            groups = list(map((speakers_of(data, self.subset) or {}).get, references))
        figures = error_rates(references, hypotheses, alignments, groups, self.seed) | {
            "rtf": sum(pooled["cpu"]) / sum(pooled["speech"]) if pooled["speech"] and pooled["cpu"] else None,
            "lost": len(pooled["lost"]),
            "at_limit": ", ".join(pooled["at_limit"]),
            **{name: fmean(pooled[name]) for name in _AVERAGED if pooled[name]},
            **fit_figures(pooled),
        }
        if pooled["oracle"]:
            figures["oracle_wer"] = rate(pooled["oracle"], alignments.sizes.tolist())
        if pooled["oov"]:
            figures["swer"] = rate(pooled["unit_errors"], pooled["units"])
        write_json(self.figures, figures)
        write_json(self.curves, pooled["curves"])
        if figures["lost"]:
            self.notes.append(f"{figures['lost']} utterances could not be decoded, and count as errors")

    def _measures(self, fold_name: str, fold: Fold, words: int) -> "Measures":
        """Return one fold's times, weights, oracle errors and fit. `words` counts its reference words."""
        from morphgrid.scoring.figures import tuning_curves

        found, system = fold["hypotheses"], fold["system"]
        data = fold["data"].path / self.subset
        weights = read_json(found.weights) if found.weights.exists() else {}
        measures: Measures = {
            "cpu": [] if fold.get("untimed") else list(found.timings.values()),
            "speech": _seconds(data),
        }
        if "training" in fold and (seconds := _seconds(fold["training"].path / "train")):
            measures["speech_hours"] = [sum(seconds) / 3600]
        if found.tuning.exists():
            tuning = read_json(found.tuning)
            measures["curves"] = list(tuning_curves(tuning["points"], weights, words))
            measures["at_limit"] = [
                pooled_name(fold_name, own) for own in _at_limit(weights, tuning["at_limit"])
            ]
        measures |= {name: [weights.pop(name)] for name in ("lm_weight", "word_penalty") if name in weights}
        if len(weights) == 1 and "lm_weight" in measures:
            measures["rescoring_weight"] = list(weights.values())
        if "oracle" in fold:
            measures["oracle"] = list(read_json(fold["oracle"].errors).values())
        if system is None:
            return measures
        if len(weights) == 1 and system["alpha"]:
            # Against the first pass's score in acoustic units, the added model weighs α / (1 - α).
            odds = measures["rescoring_weight"][0] * measures["lm_weight"][0]
            measures["alpha"] = [odds / (1 + odds)]
        measures |= fit_measures(system, read_table(data / "text"), read_table(found.units))
        if not system["word_probabilities"]:
            del measures["word_log10"]
        return measures | {"oracle": list(read_json(system["oracle"].errors).values())}


def _seconds(data: Path) -> list[float]:
    return list(durations(data).values()) if (data / "utt2dur").exists() else []


def _at_limit(weights: Mapping[str, float], stuck: list[str]) -> list[str]:
    """Return each weight that dev's tuning left on a limit of its range, as `name=value`."""
    # A rescored cell may keep the LM weight and word penalty of its lattices, with no record of their tuning.
    kept = [name for name, own in search_ranges(1).items() if weights.get(name) in (own.lowest, own.highest)]
    return [f"{name}={value:g}" for name, value in weights.items() if name in stuck + kept]

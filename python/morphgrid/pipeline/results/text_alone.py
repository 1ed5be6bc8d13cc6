"""Stage 10 for text alone: each cell's bits on a set, the choice of an LM's settings, and the ranking."""

import os
import shutil
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from morphgrid.engine.task import Task
from morphgrid.files import read_json, read_table, write_json, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.results.fit import Modelled, fit_figures, fit_measures
from morphgrid.pipeline.results.ranking import Rank
from morphgrid.pipeline.results.rows import Row, replicates_of
from morphgrid.report.results import BITS
from morphgrid.scoring.stored import save_word_scores

if TYPE_CHECKING:
    from morphgrid.scoring.comparison import Comparison


class ScoreText(Task, folders.Scores):
    """Measure the bits that a cell's model needs for each sentence of a set."""

    stage = 10

    modelled: Modelled
    data: folders.Speech
    subset: str

    def run(self) -> None:
        sentences = read_table(self.data.path / self.subset / "text")
        measures = fit_measures(self.modelled, sentences)
        write_table(self.references, sentences)
        save_word_scores(self.path, measures["word_log10"])
        sizes = {"characters": sum(measures["characters"]), "ref_words": sum(map(len, sentences.values()))}
        bits = {"bits": sum(measures["bits"]), "sentence_bits": measures["bits"]}
        write_json(self.figures, fit_figures(measures) | sizes | bits | {"lost": 0})
        write_json(self.curves, [])


class ChooseLmByBits(Task, folders.Lm):
    """Copy the candidate model that has the fewest bits per character on dev."""

    candidates: Mapping[str, folders.Lm]
    trials: Mapping[str, folders.Scores]

    def run(self) -> None:
        bits = {name: read_json(own.figures)[BITS.key] for name, own in self.trials.items()}
        best = min(bits, key=bits.__getitem__)
        shutil.copytree(self.candidates[best].path, self.path, copy_function=os.link, dirs_exist_ok=True)
        write_json(self.choice, {"chosen": best, "dev_bits_per_char": bits})
        listed = ", ".join(f"{name} {own:.4f}" for name, own in bits.items())
        self.notes.append(f"chose {best}. Bits per character on dev: {listed}")


class RankTexts(Rank):
    """Rank the cells by bits per character in place of WER."""

    measure = BITS

    def compare(
        self,
        subset: str,
        cells: Sequence[Row],
        references: Mapping[str, list[str]],
        speakers: dict[str, str] | None,
    ) -> "Comparison":
        from morphgrid.scoring.bits_comparison import BitsComparison

        systems = {
            cell["labels"]["cell"]: [
                np.array(read_json(one.figures)["sentence_bits"]) for one in replicates_of(cell, subset)
            ]
            for cell in cells
        }
        return BitsComparison(references, systems, self.seed)

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

from pydantic import Field

from morphgrid.files import own_lines, read_json, write_json
from morphgrid.languages.base import Morph
from morphgrid.pipeline.units.settings import Subword
from morphgrid.settings.fields import Count
from morphgrid.units.segmenter import Segmenter, unlabelled

MODEL = "morphs.json"
LIBRARY_MODEL = "morfessor.txt"
"""The model of releases 0.1 to 0.5: the `morfessor` library's cut of each word that it trained on."""
TYPES = 1_000_000


class Morfessor(Subword):
    """Morfessor Baseline: morphs that make the vocabulary's description shortest."""

    size: Count | None = Field(None, description=f"The words that it trains on; by default {TYPES:,}.")

    def train(self, segmenter: Segmenter, counts: Mapping[str, int], seed: int) -> None:
        from morphgrid.units.morph_model import train_morphs

        words = list(islice(counts, self.size or TYPES))
        write_json(segmenter.folder / MODEL, {"words": len(words), "morphs": train_morphs(words)})

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        if not (segmenter.folder / MODEL).exists():
            return list(map(unlabelled, _cut_by_library(segmenter.folder / LIBRARY_MODEL, words)))
        from morphgrid.units.morph_model import cut_morphs

        model = read_json(segmenter.folder / MODEL)
        return list(map(unlabelled, cut_morphs(model["morphs"], words, model["words"])))


def _cut_by_library(path: Path, words: Sequence[str]) -> list[list[str]]:
    import morfessor

    trained = {"".join(morphs): morphs for morphs in map(str.split, own_lines(path))}
    model = morfessor.BaselineModel()
    model.load_segmentations((1, word, morphs) for word, morphs in trained.items())
    return [trained.get(word) or model.viterbi_segment(word, addcount=0)[0] for word in words]

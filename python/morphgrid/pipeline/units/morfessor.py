import random
from collections.abc import Mapping, Sequence
from itertools import islice

from pydantic import Field

from morphgrid.files import own_lines, write_lines
from morphgrid.languages.base import Morph
from morphgrid.pipeline.units.settings import Subword
from morphgrid.settings.fields import Count
from morphgrid.units.segmenter import Segmenter, unlabelled

MODEL = "morfessor.txt"
TYPES = 20_000
"""Training is slow, so it sees only the commonest words; the rest are cut by Viterbi search."""
EPOCHS = 3


class Morfessor(Subword):
    """Morfessor Baseline: morphs that make the vocabulary's description shortest."""

    size: Count | None = Field(None, description=f"The words that it trains on; by default {TYPES:,}.")

    def train(self, segmenter: Segmenter, counts: Mapping[str, int], seed: int) -> None:
        import morfessor

        random.seed(seed)
        morfessor.utils.show_progress_bar = False
        model = morfessor.BaselineModel()
        model.load_data((1, word) for word in islice(counts, self.size or TYPES))
        model.train_batch(max_epochs=EPOCHS)
        write_lines(segmenter.folder / MODEL, sorted(" ".join(row[2]) for row in model.get_segmentations()))

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        import morfessor

        trained = {"".join(morphs): morphs for morphs in map(str.split, own_lines(segmenter.folder / MODEL))}
        model = morfessor.BaselineModel()
        model.load_segmentations((1, word, morphs) for word, morphs in trained.items())
        return [unlabelled(trained.get(word) or model.viterbi_segment(word, addcount=0)[0]) for word in words]

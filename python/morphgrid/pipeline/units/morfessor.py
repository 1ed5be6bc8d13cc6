import random
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from morphgrid.files import own_lines, read_json, write_json, write_lines
from morphgrid.languages.base import Morph
from morphgrid.pipeline.units.settings import Subword
from morphgrid.settings.fields import Count, mistake
from morphgrid.units.segmenter import Segmenter, unlabelled

MODEL = "morphs.json"
LIBRARY_MODEL = "morfessor.txt"
"""The `morfessor` library's cut of each word that it trained on."""
TYPES, LIBRARY_TYPES = 1_000_000, 200_000
LIBRARY_EPOCHS = 3


class Morfessor(Subword):
    """Morfessor Baseline: morphs that make the vocabulary's description shortest."""

    size: Count | None = Field(
        None,
        description=f"The number of most frequent word types to train on. By default {TYPES:,}, or "
        f"{LIBRARY_TYPES:,} with `library`.",
    )
    pieces: Count | None = Field(
        None,
        description="The number of morphs to aim for. By default, the number that gives the shortest "
        "description.",
    )
    library: bool = Field(
        False,
        description="Whether to train with the `morfessor` library, in place of morphgrid's own search.",
    )

    @model_validator(mode="after")
    def _size_is_searched_for(self) -> Self:
        if self.pieces and self.library:
            raise mistake("only morphgrid's own search can aim for a size. Remove `library`.", "pieces")
        return self

    @property
    def is_random(self) -> bool:
        return self.library

    def train(self, segmenter: Segmenter, counts: Mapping[str, int], seed: int) -> None:
        if self.library:
            _train_by_library(
                segmenter.folder / LIBRARY_MODEL, islice(counts, self.size or LIBRARY_TYPES), seed
            )
            return
        from morphgrid.units.morph_model import train_morphs

        words = list(islice(counts, self.size or TYPES))
        morphs = train_morphs(words, self.pieces)
        write_json(segmenter.folder / MODEL, {"words": len(words), "morphs": morphs})
        if self.pieces and abs(len(morphs) - self.pieces) > self.pieces / 100:
            segmenter.notes.append(f"these words give {len(morphs):,} morphs, and not {self.pieces:,}")

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        if not (segmenter.folder / MODEL).exists():
            return list(map(unlabelled, _cut_by_library(segmenter.folder / LIBRARY_MODEL, words)))
        from morphgrid.units.morph_model import cut_morphs

        model = read_json(segmenter.folder / MODEL)
        return list(map(unlabelled, cut_morphs(model["morphs"], words, model["words"])))


def _train_by_library(path: Path, words: Iterable[str], seed: int) -> None:
    import morfessor

    random.seed(seed)
    morfessor.utils.show_progress_bar = False
    model = morfessor.BaselineModel()
    model.load_data((1, word) for word in words)
    model.train_batch(max_epochs=LIBRARY_EPOCHS)
    write_lines(path, sorted(" ".join(row[2]) for row in model.get_segmentations()))


def _cut_by_library(path: Path, words: Sequence[str]) -> list[list[str]]:
    import morfessor

    trained = {"".join(morphs): morphs for morphs in map(str.split, own_lines(path))}
    model = morfessor.BaselineModel()
    model.load_segmentations((1, word, morphs) for word, morphs in trained.items())
    return [trained.get(word) or model.viterbi_segment(word, addcount=0)[0] for word in words]

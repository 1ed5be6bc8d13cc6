from collections.abc import Mapping, Sequence
from functools import cache

from pydantic import Field

from morphgrid.languages.base import Morph
from morphgrid.pipeline.units.settings import Subword
from morphgrid.settings.fields import Count
from morphgrid.units.segmenter import Segmenter

MODEL = "sentencepiece.model"
PIECES = 4000
_WORD_START = "\N{LOWER ONE EIGHTH BLOCK}"


class SentencePiece(Subword):
    """SentencePiece's unigram model: the pieces under which the text is likeliest."""

    size: Count | None = Field(None, description=f"The number of pieces. By default {PIECES:,}.")

    def train(self, segmenter: Segmenter, counts: Mapping[str, int], seed: int) -> None:
        from morphgrid.units.piece_models import train_unigram

        (segmenter.folder / MODEL).write_bytes(train_unigram(counts, self.size or PIECES))

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        import sentencepiece

        model = sentencepiece.SentencePieceProcessor(model_proto=(segmenter.folder / MODEL).read_bytes())
        morph = cache(lambda piece: Morph(piece.removeprefix(_WORD_START), "stem"))
        cuts = model.encode(list(words), out_type=str, num_threads=1)
        return [list(map(morph, cut[1:] if cut[0] == _WORD_START else cut)) for cut in cuts]

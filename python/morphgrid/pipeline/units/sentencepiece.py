from collections.abc import Mapping, Sequence

from pydantic import Field

from morphgrid.languages.base import Morph
from morphgrid.pipeline.units.settings import Subword
from morphgrid.settings.fields import Count
from morphgrid.units.segmenter import Segmenter, unlabelled

MODEL = "sentencepiece.model"
PIECES = 4000
_WORD_START = "\N{LOWER ONE EIGHTH BLOCK}"


class SentencePiece(Subword):
    """SentencePiece's unigram model: the pieces under which the text is likeliest."""

    size: Count | None = Field(None, description=f"The number of pieces; by default {PIECES:,}.")

    def train(self, segmenter: Segmenter, counts: Mapping[str, int], seed: int) -> None:
        from morphgrid.units.piece_models import train_unigram

        (segmenter.folder / MODEL).write_bytes(train_unigram(counts, self.size or PIECES))

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        import sentencepiece

        model = sentencepiece.SentencePieceProcessor(model_proto=(segmenter.folder / MODEL).read_bytes())
        return [
            unlabelled([piece.removeprefix(_WORD_START) for piece in pieces if piece != _WORD_START])
            for pieces in model.encode(list(words), out_type=str, num_threads=1)
        ]

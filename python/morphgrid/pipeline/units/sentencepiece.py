import io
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
        import sentencepiece

        model = io.BytesIO()
        letters = len(set().union(*counts))
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(f"{word}\t{count}" for word, count in counts.items()),
            input_format="tsv",
            model_writer=model,
            # Every letter is a piece, as are the word start and the unknown piece.
            vocab_size=max(self.size or PIECES, letters + 2),
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            bos_id=-1,
            eos_id=-1,
            num_threads=1,  # The order of sums, and so the model, would change with more.
            minloglevel=1,
        )
        (segmenter.folder / MODEL).write_bytes(model.getvalue())

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        import sentencepiece

        model = sentencepiece.SentencePieceProcessor(model_proto=(segmenter.folder / MODEL).read_bytes())
        return [
            unlabelled([piece.removeprefix(_WORD_START) for piece in pieces if piece != _WORD_START])
            for pieces in model.encode(list(words), out_type=str, num_threads=1)
        ]

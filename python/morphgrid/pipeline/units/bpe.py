from collections.abc import Mapping

from morphgrid.pipeline.units.sentencepiece import MODEL, PIECES, SentencePiece
from morphgrid.units.segmenter import Segmenter


class Bpe(SentencePiece):
    """Byte-pair encoding, which starts from letters and repeatedly merges the most frequent pair."""

    def train(self, segmenter: Segmenter, counts: Mapping[str, int], seed: int) -> None:
        from morphgrid.units.piece_models import train_pieces

        (segmenter.folder / MODEL).write_bytes(train_pieces(counts, self.size or PIECES, "bpe"))

"""BPE pieces, for a model that is not over a unit of the grid."""

from collections.abc import Collection, Mapping
from heapq import nlargest

from sentencepiece import SentencePieceProcessor

from morphgrid.units.piece_models import train_pieces

_WORDS_PER_PIECE = 10
"""The pieces are learnt from the commonest words only, since rarer ones add time and change little."""


def train_bpe(counts: Mapping[str, int], size: int) -> bytes:
    """Return a model of up to `size` pieces."""
    common = nlargest(_WORDS_PER_PIECE * size, counts, key=counts.__getitem__)
    # SentencePiece keeps only letters that it sees.
    letters = dict.fromkeys(sorted(set().union(*counts)), 1)
    return train_pieces(letters | {word: counts[word] for word in common}, size, "bpe")


def all_pieces(model: bytes) -> list[str]:
    """Return the pieces of a model, without its unknown piece."""
    pieces = SentencePieceProcessor(model_proto=model)
    return [pieces.id_to_piece(number) for number in range(len(pieces)) if not pieces.is_unknown(number)]


def cut_bpe(model: bytes, words: Collection[str]) -> dict[str, list[str]]:
    """Return each word's pieces. The first has a mark, and letters that the model lacks stay as they are."""
    cuts = SentencePieceProcessor(model_proto=model).encode(list(words), out_type=str, num_threads=1)
    return dict(zip(words, cuts, strict=True))

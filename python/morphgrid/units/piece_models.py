"""Learning pieces of words with the SentencePiece library."""

import io
from collections.abc import Mapping
from typing import Literal

import numpy as np

SAMPLE_PER_PIECE, LEAST_SAMPLE = 50, 500_000
"""The size of the unigram model's sample, in running words. More do not improve it: see docs/units.md."""
_MOST_PIECES = 100_000_000
"""An upper limit that no text reaches, and that fits the library's 32-bit integers."""


def train_unigram(counts: Mapping[str, int], size: int) -> bytes:
    """Return a unigram model of up to `size` pieces, learnt from a sample of the text if that is long.

    The library writes the counts out as running text, so its time and memory grow with their sum.
    """
    sample = max(SAMPLE_PER_PIECE * size, LEAST_SAMPLE)
    if sum(counts.values()) <= sample:
        return train_pieces(counts, size, "unigram")
    letters = dict.fromkeys(sorted(set("".join(counts))), 1)  # The sample may miss a rare one.
    return train_pieces(letters | sampled(counts, sample), size, "unigram", shrinking=0.5)


def sampled(counts: Mapping[str, int], size: int) -> dict[str, int]:
    """Return the counts of `size` running words, taken at even steps from the text in alphabetical order.

    Unlike a random sample, this keeps the share of every word beginning to within one word.
    """
    words = sorted(counts)
    ends = np.cumsum(np.fromiter(map(counts.__getitem__, words), np.int64, len(words)))
    taken = np.diff(ends * size // ends[-1], prepend=0)
    return {words[at]: taken.item(at) for at in np.flatnonzero(taken).tolist()}


def train_pieces(
    counts: Mapping[str, int], size: int, method: Literal["unigram", "bpe"], shrinking: float = 0.75
) -> bytes:
    """Return a model of up to `size` pieces, learnt from word counts. Every letter is a piece.

    Each round of a unigram model's training keeps the share `shrinking` of its candidates.
    """
    import sentencepiece

    model = io.BytesIO()
    letters = len(set("".join(counts)))
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(f"{word}\t{count}" for word, count in counts.items()),
        input_format="tsv",
        model_writer=model,
        model_type=method,
        # The word start and the unknown piece are pieces too.
        vocab_size=max(min(size, _MOST_PIECES), letters + 2),
        hard_vocab_limit=False,
        shrinking_factor=shrinking,
        character_coverage=1.0,
        normalization_rule_name="identity",
        bos_id=-1,
        eos_id=-1,
        num_threads=1,  # The order of sums, and so the model, would change with more.
        minloglevel=2,  # BPE would warn whenever the text supports fewer pieces.
    )
    return model.getvalue()

"""Learning pieces of words with the SentencePiece library."""

import io
from collections.abc import Mapping
from typing import Literal


def train_pieces(counts: Mapping[str, int], size: int, method: Literal["unigram", "bpe"]) -> bytes:
    """Return a model of up to `size` pieces, learnt from word counts. Every letter is a piece."""
    import sentencepiece

    model = io.BytesIO()
    letters = len(set().union(*counts))
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(f"{word}\t{count}" for word, count in counts.items()),
        input_format="tsv",
        model_writer=model,
        model_type=method,
        # The word start and the unknown piece are pieces too.
        vocab_size=max(size, letters + 2),
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        bos_id=-1,
        eos_id=-1,
        num_threads=1,  # The order of sums, and so the model, would change with more.
        minloglevel=1,
    )
    return model.getvalue()

"""Training a network to spell its transcripts, with no alignments."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from morphgrid.ctc.labels import BLANK, Labels
from morphgrid.neural.frames import Item
from morphgrid.neural.training import Piece


class CtcObjective:
    """The CTC loss over letters and word boundaries."""

    rate = 1
    piece_frames: int | None = None

    def __init__(self, transcripts: Mapping[str, Sequence[str]]) -> None:
        self.labels = Labels.of_letters(word for words in transcripts.values() for word in words)
        self.classes = len(self.labels.spellings)
        self._columns = {spelling: column for column, spelling in enumerate(self.labels.spellings)}
        self._texts = {name: " ".join(words) for name, words in transcripts.items()}

    def usable(self, item: Item) -> bool:
        """Return whether there is a frame for each letter, and for a blank inside each double letter."""
        text = self._texts.get(item.name)
        return text is not None and len(text) + sum(a == b for a, b in pairwise(text)) <= item.length

    def loss(self, logits: Sequence[torch.Tensor], pieces: Sequence[Piece]) -> torch.Tensor:
        texts = [self._texts[piece.item.name] for piece in pieces]
        targets = torch.tensor([self._columns[letter] for letter in "".join(texts)], dtype=torch.long)
        # On the CPU, because the GPU's gradient of this loss differs from run to run.
        scores = pad_sequence(list(logits)).float().cpu().log_softmax(dim=2)
        lengths = tuple(map(len, logits)), tuple(map(len, texts))
        return functional.ctc_loss(scores, targets, *lengths, blank=BLANK, reduction="sum")  # type: ignore[arg-type]

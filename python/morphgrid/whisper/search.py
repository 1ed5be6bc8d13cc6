"""Whisper's own hypotheses, by a beam search.

As in OpenAI's search and that of transformers, finished hypotheses are ranked by their mean log probability
per token. That mean favours an easy first sentence alone, and a sentence said over and over. So a hypothesis
may end only where that is its likeliest step, and the search stops soon after the leading one has ended.
"""

import math
from collections.abc import Generator, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import torch

from morphgrid.scoring.written import bare_words
from morphgrid.whisper.decoder import Decoder, Nodes, Past
from morphgrid.whisper.layers import Memory
from morphgrid.whisper.windows import Window

_AT_ONCE = 6
"""The number of recordings that are searched together, since reading the weights is most of a step's time."""
_MARGIN = 10.0
"""A path is pruned when it is this many nats behind the best."""
_GRACE = 5
"""The number of steps that the other paths get after the best one has ended."""
_RUNAWAY_LETTERS, _RUNAWAY_TIMES, _LETTERS_PER_SECOND = 24, 4, 20
"""A hypothesis is a runaway if its last 24 letters occur 4 times, and it is too long for the audio or model.
"""
_UNIQUE_LETTERS = 16
"""After a runaway, the search starts again, and may not repeat any string of this many letters."""

Words = tuple[str, ...]
Junction = tuple[Words, int]
"""Some words, and the token that begins the next. Of the paths that meet there, only the best goes on."""


class Scored(NamedTuple):
    text: str
    score: float
    """Its mean log probability per token, times the tokens of the best hypothesis."""


_Steps = Generator[Nodes, torch.Tensor, list[Scored]]
"""A search, which yields new nodes, is sent their logits, and returns its hypotheses."""


class _Path(NamedTuple):
    tokens: tuple[int, ...] = ()
    words: Words = ()
    """Without capitals or punctuation."""
    cost: float = 0.0
    nodes: tuple[int, ...] = ()
    """The nodes of the tree that the path attends to."""
    junctions: tuple[tuple[Junction, float], ...] = ()
    """The junctions that the path has passed, each with its cost up to there."""

    @property
    def mean_cost(self) -> float:
        return self.cost / (len(self.tokens) + 1)


@torch.inference_mode()
def recognise(decoder: Decoder, recordings: Iterable[Iterable[Window]], beam: int) -> list[list[Scored]]:
    """Return from 1 to `beam` hypotheses of each recording, which is given as its windows, the best first."""
    waiting = enumerate(_recording(decoder, windows, beam) for windows in recordings)
    running, found = dict[int, tuple[_Steps, Nodes]](), dict[int, list[Scored]]()
    while True:
        running |= {at: (steps, next(steps)) for at, steps in islice(waiting, _AT_ONCE - len(running))}
        if not (trees := [nodes for _, nodes in running.values()]):
            return [found[at] for at in sorted(found)]
        logits = torch.split(decoder.logits(decoder.states(trees)), [len(tree.tokens) for tree in trees])
        for (at, (steps, _)), rows in zip(list(running.items()), logits, strict=True):
            try:
                running[at] = steps, steps.send(rows)
            except StopIteration as stop:
                found[at] = stop.value
                del running[at]


def _recording(decoder: Decoder, windows: Iterable[Window], beam: int) -> _Steps:
    best = [Scored("", 0.0)]
    for window in windows:
        audio = decoder.audio_memory(window)
        found = yield from _Search(decoder, audio, beam, may_repeat=True).run(window.seconds)
        if not found:
            found = yield from _Search(decoder, audio, beam, may_repeat=False).run(window.seconds)
        joined = (Scored(f"{a.text} {b.text}".strip(), a.score + b.score) for a in best for b in found)
        best = sorted(joined, key=lambda one: -one.score)[:beam]
    return best


def _times_written(words: Words, letters: int) -> int:
    """Count how often the last `letters` letters of the words occur in them."""
    text = " ".join(words)
    return text.count(text[-letters:]) if text else 0


class _Search:
    """The beam search of one window.

    With `may_repeat`, the search returns nothing if its best path is a runaway. Without, no runaway can
    begin, and a path may end at any step, since its likeliest token may be a forbidden repeat.
    """

    def __init__(self, decoder: Decoder, audio: Sequence[Memory], beam: int, may_repeat: bool) -> None:
        self._decoder, self._audio, self._beam, self._may_repeat = decoder, audio, beam, may_repeat
        self._past, self._size = Past(beam * decoder.longest), 0
        self._steps_left = decoder.longest - len(decoder.opening)
        self._limit = math.inf
        self._junctions: dict[Junction, float] = {}
        self._finished: list[_Path] = []

    def run(self, seconds: float) -> _Steps:
        size = len(opening := self._decoder.opening)
        logits = (yield self._nodes(opening, range(size), torch.ones(size, size).tril().bool()))[-1:]
        live = [_Path(nodes=tuple(range(size)))]
        while longer := self._step(live, logits):
            if self._may_repeat and self._runs_away(longer[0], seconds):
                return []
            if not self._steps_left:
                break
            self._steps_left -= 1
            live = [path._replace(nodes=(*path.nodes, self._size + row)) for row, path in enumerate(longer)]
            mask = torch.zeros(len(live), self._size + len(live), dtype=torch.bool)
            mask.scatter_(1, torch.tensor([path.nodes for path in live]), True)
            positions = [len(path.nodes) - 1 for path in live]
            logits = yield self._nodes([path.tokens[-1] for path in live], positions, mask)
        distinct: dict[Words, _Path] = {}
        for path in sorted(self._finished or live[:1], key=lambda path: path.mean_cost):
            distinct.setdefault(path.words, path)
        ranked = list(distinct.values())[: self._beam]
        length = len(ranked[0].tokens) + 1
        return [Scored(self._text(path.tokens), -path.mean_cost * length) for path in ranked]

    def _runs_away(self, path: _Path, seconds: float) -> bool:
        is_long = len(" ".join(path.words)) > _LETTERS_PER_SECOND * seconds
        is_last = len(path.nodes) == self._decoder.longest
        return (is_long or is_last) and _times_written(path.words, _RUNAWAY_LETTERS) >= _RUNAWAY_TIMES

    def _text(self, tokens: Sequence[int]) -> str:
        return " ".join(self._decoder.tokenizer.decode(tokens).split())

    def _nodes(self, tokens: Sequence[int], positions: Sequence[int], mask: torch.Tensor) -> Nodes:
        self._size += len(tokens)
        return Nodes(self._audio, tokens, positions, mask, self._past)

    def _costs(self, logits: torch.Tensor, is_first: bool) -> torch.Tensor:
        """Return the cost of each token of text, and of the end, without those that the model suppresses."""
        settings, end = self._decoder.generation, self._decoder.end
        logits[:, settings.suppress_tokens or []] = -math.inf
        if is_first:
            logits[:, settings.begin_suppress_tokens or []] = -math.inf
        costs = -logits[:, : end + 1].log_softmax(-1).cpu()
        if self._may_repeat:
            costs[costs[:, end] > costs.amin(dim=1), end] = math.inf
        return costs

    def _step(self, live: Sequence[_Path], logits: torch.Tensor) -> list[_Path]:
        """Return the best paths that are one token longer, and finish those that end here."""
        costs = self._costs(logits, not live[0].tokens) + torch.tensor([[path.cost] for path in live])
        best = costs.flatten().topk(min(costs.numel(), 4 * self._beam + 8), largest=False)
        kept: list[_Path] = []
        for cost, index in zip(best.values.tolist(), best.indices.tolist(), strict=True):
            limit = min(self._limit, kept[0].cost + _MARGIN) if kept else self._limit
            if cost >= limit or len(kept) == self._beam:
                break
            row, token = divmod(index, costs.shape[1])
            if token != self._decoder.end:
                kept += filter(None, [self._longer(live[row], token, cost)])
                continue
            self._finished.append(live[row]._replace(cost=cost))
            if not kept:
                self._steps_left, self._limit = min(self._steps_left, _GRACE), min(limit, cost + _MARGIN)
        return kept

    def _longer(self, path: _Path, token: int, cost: float) -> _Path | None:
        """Return the path with one more token, unless a likelier one has come to the same words."""
        tokens, junctions = (*path.tokens, token), path.junctions
        if any(cost_there > self._junctions[junction] for junction, cost_there in junctions):
            return None
        words = tuple(bare_words(self._text(tokens)))
        if not self._may_repeat and _times_written(words, _UNIQUE_LETTERS) > 1:
            return None
        if self._decoder.tokenizer.decode([token]).startswith(" "):
            if cost >= self._junctions.get(junction := (path.words, token), math.inf):
                return None
            self._junctions[junction], junctions = cost, (*junctions, (junction, cost))
        return _Path(tokens, words, cost, path.nodes, junctions)

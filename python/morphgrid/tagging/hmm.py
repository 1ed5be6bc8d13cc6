"""Grönqvist's trigram tagger: the tags that maximise the product of P(w | t) P(t | the two tags before).

A tag here is a class with its gender, number and case.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from morphgrid.arrays import Floats, Ints
from morphgrid.corpora.records import TaggedSentence
from morphgrid.languages.base import Language, Tag
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.model import Model
from morphgrid.tagging.lexical import lexical_model
from morphgrid.tagging.lexicon import Lexicon
from morphgrid.tagging.names import TaggerSmoothing


def contextual_model(
    sentences: Iterable[TaggedSentence], language: Language, smoothing: TaggerSmoothing
) -> Model:
    """Estimate the trigram model of tags, P(t | the two tags before)."""
    corpus = Corpus.from_sentences([":".join(language.parse_tag(t)) for t in s.tags] for s in sentences)
    return estimate(count(corpus, 3), "witten-bell-backoff" if smoothing == "back-off" else smoothing)


class Hmm:
    def __init__(self, lexicon: Lexicon, lexical: TaggerSmoothing, contextual: Model) -> None:
        self._lexicon, self._lexical = lexicon, lexical_model(lexicon, lexical)
        numbers = contextual.ids(map(":".join, self._lexical)).tolist()
        self._ids = dict(zip(self._lexical, numbers, strict=True))
        self._tags = {number: tag for tag, number in self._ids.items()}
        self.emissions = lru_cache(300_000)(self._emissions)
        # The model's states are its nodes below the trigrams. Each gets a row over all tags.
        size, states = len(contextual.vocabulary), contextual.levels[1].stop
        histories, tags = np.divmod(np.arange(states * size), size)
        logprobs, after = contextual.advance(histories, tags)
        self._logprobs, self._after = logprobs.reshape(states, size), after.reshape(states, size)
        self._start, self._end = contextual.start, contextual.end

    def decode(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        return [self._viterbi(sentence) for sentence in sentences]

    def _viterbi(self, sentence: Sequence[str]) -> list[Tag]:
        # scores[i, j] is the best path that ends in candidate i of one segment and j of the next.
        scores, states = np.zeros((1, 1)), np.full((1, 1), self._start)
        steps = []
        for segment in sentence:
            tags, emissions = self.emissions(segment)
            paths = self._logprobs[states[:, :, None], tags]
            paths += scores[:, :, None]
            steps.append((tags, paths.argmax(0)))
            scores = paths.max(0) + emissions
            # A trigram's next state depends on its last two tags alone, so any row will do.
            states = self._after[states[0, :, None], tags]
        scores = scores + self._logprobs[states, self._end]
        before, last = divmod(int(scores.argmax()), scores.shape[1])
        path = []
        for tags, pointers in reversed(steps):
            path.append(self._tags[tags[last]])
            before, last = pointers[before, last], before
        return path[::-1]

    def _emissions(self, segment: str) -> tuple[Ints, Floats]:
        """Return the tags that a segment may have, and its log10 probability under each."""
        allowed = dict.fromkeys(self._lexicon.seen(segment) + self._lexicon.analyses(segment))
        tags = [tag for tag in allowed if tag in self._ids] or self._lexicon.guesses(segment)
        return np.array([self._ids[t] for t in tags]), np.log10([self._lexical[t](segment) for t in tags])

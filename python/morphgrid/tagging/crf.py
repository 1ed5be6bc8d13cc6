"""A tiered CRF over a dictionary's analyses, after Concraft: the class, then number and case, then gender.

CRFsuite learns the weights. It cannot restrict each segment to its candidate tags, so we do the search.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, pairwise, repeat, starmap
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from morphgrid.array_files import load_folder, save_folder
from morphgrid.arrays import Floats, Ints
from morphgrid.corpora.records import TaggedSentence
from morphgrid.languages.base import Tag
from morphgrid.tagging.features import EDGE, TIERS, Column, Hashes, Options, attributes, labels, options
from morphgrid.tagging.lexicon import Lexicon

_TRAINING = {"c1": 0.05, "c2": 0.3, "max_iterations": 35, "feature.possible_transitions": True}
_SENTENCES_AT_ONCE = 20_000
_FORBIDDEN = -1e9
_PADDING = ["", ""]


def train(sentences: Sequence[TaggedSentence], lexicon: Lexicon, folder: Path) -> None:
    """Train the CRF's tiers into `folder`, each with the true labels of the tiers before it."""
    import pycrfsuite

    for tier in range(TIERS):
        trainer = pycrfsuite.Trainer(params=_TRAINING, verbose=False)
        names: dict[str, int] = defaultdict(count().__next__)
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            batch = sentences[first : first + _SENTENCES_AT_ONCE]
            words, starts = _join([sentence.segments for sentence in batch])
            truth = [labels(lexicon.parse(t)) if t else () for t in _join([s.tags for s in batch])[0]]
            candidates = [
                options(lexicon.analyses(w), t[:tier]) if t else EDGE
                for w, t in zip(words, truth, strict=True)
            ]
            items = attributes(tier, Column.of(words), Column.of(candidates)).T
            for start, sentence in zip(starts, batch, strict=True):
                span = slice(start, start + len(sentence.segments))
                trainer.append(
                    [list(map(str, item)) for item in items[span].tolist()],
                    [str(names[t[tier]]) for t in truth[span]],
                )
        with TemporaryDirectory() as scratch:
            trainer.train(f"{scratch}/model")
            with pycrfsuite.Tagger().open(f"{scratch}/model") as model:
                learnt = model.info()
        transitions = np.zeros((len(names), len(names)))
        for (before, after), weight in learnt.transitions.items():
            transitions[int(before), int(after)] = weight
        known = sorted({int(attribute) for attribute, _ in learnt.state_features})
        rows = {str(attribute): row for row, attribute in enumerate(known)}
        weights = np.zeros((len(known), len(names)), np.float32)
        for (attribute, label), weight in learnt.state_features.items():
            weights[rows[attribute], int(label)] = weight
        save_folder(
            folder / f"tier{tier + 1}",
            {"labels": list(names)},
            {"attributes": np.array(known, np.uint64), "weights": weights, "transitions": transitions},
        )


def _join(sentences: Sequence[Sequence[str]]) -> tuple[list[str], Ints]:
    """Return the sentences as one list, with two empty strings around each, and where each starts."""
    words, starts = list(_PADDING), []
    for sentence in sentences:
        starts.append(len(words))
        words += [*sentence, *_PADDING]
    return words, np.array(starts)


class _Tier:
    def __init__(self, folder: Path) -> None:
        header, arrays = load_folder(folder)
        self.labels: list[str] = header["labels"]
        self.transitions = np.array(arrays["transitions"], np.float32)
        # A last row of zeros serves every attribute that has no weight.
        self._attributes = np.append(arrays["attributes"], ~np.uint64(0))
        self._weights = np.pad(arrays["weights"], ((0, 1), (0, 0)))

    def scores(self, found: Hashes) -> Floats:
        rows = np.searchsorted(self._attributes, found)
        scores: Floats = self._weights[np.where(self._attributes[rows] == found, rows, -1)]
        return scores


class Crf:
    """The decoder of the tiers that `train` wrote."""

    def __init__(self, lexicon: Lexicon, folder: Path) -> None:
        self._lexicon = lexicon
        self._tiers = [_Tier(folder / f"tier{tier + 1}") for tier in range(TIERS)]
        self._entry = lru_cache(300_000)(self._look_up)
        self._penalties = lru_cache(300_000)(self._forbid)

    def decode(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        bounds = [*range(0, len(sentences), _SENTENCES_AT_ONCE), len(sentences)]
        return [tags for a, b in pairwise(bounds) for tags in self._decode(sentences[a:b])]

    def _decode(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        words, starts = _join(sentences)
        lengths = np.array([len(sentence) for sentence in sentences])
        segments = Column.of(words)
        # A token's state is its segment and the labels chosen for it so far.
        states = Column[tuple[str, tuple[str, ...]]]([(word, ()) for word in segments.values], segments.ids)
        for number, tier in enumerate(self._tiers):
            described, allowed = zip(*starmap(self._entry, states.values), strict=True)
            candidates = Column.of(described)
            scores = np.array([self._penalties(number, choices.labels) for choices in allowed])[states.ids]
            for row in attributes(number, segments, Column(candidates.values, candidates.ids[states.ids])):
                scores += tier.scores(row)
            best = viterbi(scores, tier.transitions, starts, lengths)
            steps, ids = np.unique(states.ids * len(tier.labels) + best, return_inverse=True)
            after = []
            for state, label in map(divmod, steps.tolist(), repeat(len(tier.labels))):
                (word, decided), choices = states.values[state], allowed[state].labels or ("",)
                # If the tier knows none of a segment's candidates, the first candidate is taken.
                chosen = tier.labels[label] if tier.labels[label] in choices else choices[0]
                after.append((word, (*decided, chosen)))
            states = Column(after, ids)
        tags = [Tag(pos, gender, *rest.split(":")) for _, (pos, rest, gender) in states.values]
        tagged = [tags[state] for state in states.ids.tolist()]
        return [tagged[start : start + length] for start, length in zip(starts, lengths, strict=True)]

    def _look_up(self, word: str, decided: tuple[str, ...]) -> tuple[Options, Options]:
        """Return the options that the features see, and the options that the search may choose from.

        Only the second include the tags seen in training, as features of those would give the answer away.
        """
        if not word:
            return EDGE, EDGE
        analyses = self._lexicon.analyses(word)
        allowed = (analyses or self._lexicon.guesses(word)) + self._lexicon.seen(word)
        return options(analyses, decided), options(tuple(dict.fromkeys(allowed)), decided)

    def _forbid(self, tier: int, allowed: tuple[str, ...]) -> Floats:
        known = np.array([label in allowed for label in self._tiers[tier].labels])
        return np.where(known | ~known.any(), 0.0, _FORBIDDEN).astype(np.float32)


def viterbi(scores: Floats, transitions: Floats, starts: Ints, lengths: Ints) -> Ints:
    """Return the best label of each row of `scores`. All sentences advance together, a position at a time."""
    best, totals = np.zeros(len(scores), np.intp), scores.copy()
    for position in range(1, lengths.max()):
        rows = starts[lengths > position] + position
        totals[rows] += (totals[rows - 1].T[:, :, None] + transitions[:, None]).max(0)
    ends = starts + lengths - 1
    best[ends] = totals[ends].argmax(1)
    for position in range(lengths.max() - 1, 0, -1):
        rows = starts[lengths > position] + position
        best[rows - 1] = (totals[rows - 1] + transitions.T[best[rows]]).argmax(1)
    return best

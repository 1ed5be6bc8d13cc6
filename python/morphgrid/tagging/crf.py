"""A tiered CRF over a dictionary's analyses, after Concraft: the class, then number and case, then gender.

CRFsuite learns the weights. It cannot keep a path to each segment's candidates, so the search is done here.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.sparse import csr_array

from morphgrid.corpora.records import TaggedSentence
from morphgrid.files import read_json, write_json
from morphgrid.languages.base import Tag
from morphgrid.ngram.arrays import Floats, Ints
from morphgrid.tagging.features import EDGE, TIERS, Options, View, labels, options, views
from morphgrid.tagging.lexicon import Lexicon

_TRAINING = {"c1": 0.05, "c2": 0.3, "max_iterations": 60, "feature.possible_transitions": True}
_SENTENCES_AT_ONCE = 5000
_FORBIDDEN = -1e9
_PADDING = ["", ""]


def train(sentences: Sequence[TaggedSentence], lexicon: Lexicon, folder: Path) -> None:
    """Each tier is trained with the true labels of the tiers before it."""
    import pycrfsuite

    for tier in range(TIERS):
        trainer = pycrfsuite.Trainer(params=_TRAINING, verbose=False)
        # CRFsuite gets numbers for names: its dump of the weights cannot hold every string.
        attributes: dict[str, int] = defaultdict(count().__next__)
        names: dict[str, int] = defaultdict(count().__next__)
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            batch = sentences[first : first + _SENTENCES_AT_ONCE]
            words, starts = _join([sentence.segments for sentence in batch])
            truth = [labels(lexicon.parse(t)) if t else () for t in _join([s.tags for s in batch])[0]]
            open_ = [
                options(lexicon.analyses(w), t[:tier]) if t else EDGE
                for w, t in zip(words, truth, strict=True)
            ]
            items: list[list[str]] = [[] for _ in words]
            for function, keys in views(tier, words, open_):
                found = {key: [str(attributes[a]) for a in function(*key)] for key in dict.fromkeys(keys)}
                for item, key in zip(items, keys, strict=True):
                    item.extend(found[key])
            for start, sentence in zip(starts, batch, strict=True):
                span = slice(start, start + len(sentence.segments))
                trainer.append(items[span], [str(names[t[tier]]) for t in truth[span]])
        with TemporaryDirectory() as scratch:
            trainer.train(f"{scratch}/model")
            with pycrfsuite.Tagger().open(f"{scratch}/model") as model:
                learnt = model.info()
        spelt, transitions = list(attributes), np.zeros((len(names), len(names)))
        for (before, after), weight in learnt.transitions.items():
            transitions[int(before), int(after)] = weight
        weights = sorted((spelt[int(a)], int(label), w) for (a, label), w in learnt.state_features.items())
        write_json(
            folder / f"tier{tier + 1}.json",
            {"labels": list(names), "transitions": transitions.tolist(), "weights": weights},
        )


def _join(sentences: Sequence[Sequence[str]]) -> tuple[list[str], Ints]:
    """One list with empty strings around each sentence, and where the sentences start."""
    words, starts = list(_PADDING), []
    for sentence in sentences:
        starts.append(len(words))
        words += [*sentence, *_PADDING]
    return words, np.array(starts)


class _Tier:
    def __init__(self, path: Path) -> None:
        saved = read_json(path)
        self.labels: list[str] = saved["labels"]
        self.transitions = np.array(saved["transitions"])
        self._rows = {name: i for i, name in enumerate(dict.fromkeys(row[0] for row in saved["weights"]))}
        self._weights = np.zeros((len(self._rows), len(self.labels)))
        for name, label, weight in saved["weights"]:
            self._weights[self._rows[name], label] = weight

    def scores(self, view: View) -> Floats:
        function, keys = view
        distinct: dict[object, int] = defaultdict(count().__next__)
        inverse = np.fromiter(map(distinct.__getitem__, keys), np.intp, len(keys))
        rows, bounds = [], [0]
        for key in dict.fromkeys(keys):
            rows += [row for row in map(self._rows.get, function(*key)) if row is not None]
            bounds.append(len(rows))
        present = csr_array((np.ones(len(rows)), rows, bounds), shape=(len(distinct), len(self._rows)))
        scores: Floats = (present @ self._weights)[inverse]
        return scores


class Crf:
    def __init__(self, lexicon: Lexicon, folder: Path) -> None:
        self._lexicon = lexicon
        self._tiers = [_Tier(folder / f"tier{tier + 1}.json") for tier in range(TIERS)]
        self._entry = lru_cache(300_000)(self._look_up)
        self._penalties = lru_cache(300_000)(self._forbid)

    def decode(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        bounds = [*range(0, len(sentences), _SENTENCES_AT_ONCE), len(sentences)]
        return [tags for a, b in pairwise(bounds) for tags in self._decode(sentences[a:b])]

    def _decode(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        words, starts = _join(sentences)
        lengths = np.array([len(sentence) for sentence in sentences])
        decided: list[tuple[str, ...]] = [()] * len(words)
        for number, tier in enumerate(self._tiers):
            described, allowed = zip(*map(self._entry, words, decided), strict=True)
            scores = np.array([self._penalties(number, choices) for choices in allowed])
            for view in views(number, words, list(described)):
                scores += tier.scores(view)
            best = [tier.labels[i] for i in viterbi(scores, tier.transitions, starts, lengths).tolist()]
            # A segment all of whose candidates are new to the tier takes the dictionary's first.
            decided = [
                (*before, label if label in choices.labels else choices.labels[0]) if word else ()
                for word, before, label, choices in zip(words, decided, best, allowed, strict=True)
            ]
        return [
            [Tag(pos, gender, *rest.split(":")) for pos, rest, gender in decided[start : start + length]]
            for start, length in zip(starts, lengths, strict=True)
        ]

    def _look_up(self, word: str, decided: tuple[str, ...]) -> tuple[Options, Options]:
        """What the features see, and what may be chosen. The corpus's tags would give training away."""
        if not word:
            return EDGE, EDGE
        analyses = self._lexicon.analyses(word)
        allowed = (analyses or self._lexicon.guesses(word)) + self._lexicon.seen(word)
        return options(analyses, decided), options(tuple(dict.fromkeys(allowed)), decided)

    def _forbid(self, tier: int, allowed: Options) -> Floats:
        known = np.array([label in allowed.labels for label in self._tiers[tier].labels])
        return np.where(known | ~known.any(), 0.0, _FORBIDDEN)


def viterbi(scores: Floats, transitions: Floats, starts: Ints, lengths: Ints) -> Ints:
    """The best label of each row of `scores`. All sentences advance together, a position at a time."""
    best, totals = np.zeros(len(scores), np.intp), scores.copy()
    for position in range(1, lengths.max()):
        rows = starts[lengths > position] + position
        totals[rows] += (totals[rows - 1, :, None] + transitions).max(1)
    ends = starts + lengths - 1
    best[ends] = totals[ends].argmax(1)
    for position in range(lengths.max() - 1, 0, -1):
        rows = starts[lengths > position] + position
        best[rows - 1] = (totals[rows - 1] + transitions.T[best[rows]]).argmax(1)
    return best

"""Which tags a segment may have: those of the language's dictionary, and those of the training corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from morphgrid.corpora.records import TaggedSentence
from morphgrid.languages.base import Language, Tag

_CACHED = 300_000
_LONGEST_SUFFIX = 3
_GUESSES = 16


class Lexicon:
    def __init__(self, counts: dict[str, dict[str, int]], language: Language) -> None:
        self.counts = counts
        """For each training segment, how often it had each full tag, the commonest first."""
        self.parse = lru_cache(None)(language.parse_tag)
        self._analyses = lru_cache(_CACHED)(language.analyses)
        self.full_tag = lru_cache(_CACHED)(self._full_tag)
        totals = Counter[str]()
        rare: defaultdict[str, Counter[Tag]] = defaultdict(Counter)
        for segment, tags in counts.items():
            totals.update(tags)
            if sum(tags.values()) == 1:
                for suffix in _suffixes(segment):
                    rare[suffix].update(map(self.parse, tags))
        self.commonest = {self.parse(tag): tag for tag, _ in reversed(totals.most_common())}
        """The commonest full tag for each class, gender, number and case seen in training."""
        rare[""] = rare[""] or Counter(list(self.commonest))
        self._by_suffix = {suffix: [tag for tag, _ in tags.most_common()] for suffix, tags in rare.items()}

    @classmethod
    def count(cls, sentences: Iterable[TaggedSentence], language: Language) -> "Lexicon":
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            for segment, tag in zip(sentence.segments, sentence.tags, strict=True):
                counts[segment][tag] += 1
        return cls({segment: dict(tags.most_common()) for segment, tags in counts.items()}, language)

    def analyses(self, segment: str) -> tuple[Tag, ...]:
        """Return the tags that the language's dictionary allows for the segment."""
        return tuple(dict.fromkeys(map(self.parse, self._analyses(segment))))

    def seen(self, segment: str) -> tuple[Tag, ...]:
        """Return the tags that the segment had in training."""
        return tuple(map(self.parse, self.counts.get(segment, ())))

    def guesses(self, segment: str) -> tuple[Tag, ...]:
        """Return the tags of training segments that were seen once and end alike, longest ending first."""
        found: dict[Tag, None] = {}
        for suffix in _suffixes(segment):
            found |= dict.fromkeys(self._by_suffix.get(suffix, [])[:_GUESSES])
        return tuple(found)[:_GUESSES]

    def _full_tag(self, segment: str, tag: Tag) -> str:
        """Return the full tag that goes with a segment's class, gender, number and case.

        The other categories (aspect, person, degree) seldom vary once these four are known.
        """
        known = (*self.counts.get(segment, ()), *self._analyses(segment))
        return next((full for full in known if self.parse(full) == tag), None) or self.commonest[tag]


def _suffixes(segment: str) -> list[str]:
    shape = "".join("0" if letter.isdigit() else letter for letter in segment[-_LONGEST_SUFFIX:])
    return [shape[start:] for start in range(len(shape) + 1)]

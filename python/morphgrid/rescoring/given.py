"""A user's scores for the hypotheses of our lists."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from unicodedata import normalize

from morphgrid.corpora.scored_texts import ScoreKeys, read_scored
from morphgrid.errors import UserError

Words = tuple[str, ...]


class GivenScores:
    """The scores in a file, looked up by utterance and words. Their order is free, and extras are ignored."""

    def __init__(self, path: Path, keys: ScoreKeys) -> None:
        self._path, self._scores = path, dict[str, dict[Words, float]]()
        for name, entries in read_scored(path, keys, own_scores=False).lists.items():
            scores = self._scores[name] = {}
            for line, text, score in entries:
                if scores.setdefault(tuple(normalize("NFC", text).split()), score) != score:
                    raise UserError(f"{path}:{line}: '{text}' of {name} has another score earlier. Keep one.")

    @property
    def summary(self) -> str:
        return f"{sum(map(len, self._scores.values())):,} scores for {len(self._scores):,} utterances"

    def costs(self, lists: Mapping[str, Sequence[Words]], command: str) -> list[float]:
        """Return each hypothesis's negated score. `command` exports the lists, and is named in errors."""
        wanted = [(name, words) for name, entries in lists.items() for words in entries]
        if missing := [(name, words) for name, words in wanted if words not in self._scores.get(name, ())]:
            raise UserError(f"{self._path}: {self._cause(lists, missing)} Score all that `{command}` writes.")
        return [-self._scores[name][words] for name, words in wanted]

    def _cause(self, lists: Mapping[str, Sequence[Words]], missing: Sequence[tuple[str, Words]]) -> str:
        name, words = missing[0]
        if lists.keys().isdisjoint(self._scores):
            return (
                f"it was made for another set. It has utterances such as {next(iter(self._scores))}, and "
                f"none of these lists, such as {name}."
            )
        total = sum(map(len, lists.values()))
        lacks = (
            f"{len(missing):,} of {total:,} hypotheses have no score, such as '{' '.join(words)}' of {name}"
        )
        if others := sum(len(self._scores.get(key, {}).keys() - set(lists[key])) for key in lists):
            return (
                f"it was made for other lists, or its words were changed. {lacks}, and {others:,} of its own "
                "are not in the lists."
            )
        return f"{lacks}."

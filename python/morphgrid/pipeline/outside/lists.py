"""Stage 8: another recogniser's N-best lists.

They are normalised without the references, since rescoring must not see those. The text of each hypothesis
is kept as it was written, so that scoring can still read its digits as the reference has them.
"""

from collections.abc import Iterable, Mapping

from morphgrid.corpora.transcripts import hypothesis_words
from morphgrid.files import read_json, write_json, write_table
from morphgrid.languages.base import Language
from morphgrid.pipeline import folders
from morphgrid.pipeline.outside.given import ReadGiven
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.search import Hypothesis
from morphgrid.scoring.variants import reconciled
from morphgrid.scoring.written import Written

_WRITTEN = "written.json"
"""For each utterance, a map from a hypothesis's words to its written text, where the two differ."""


def write_lists(
    folder: folders.Lists, scored: Mapping[str, Iterable[tuple[str, float]]], language: Language
) -> None:
    """Write N-best lists, given each utterance's texts and their scores, where higher is better.

    Texts that have the same words become one hypothesis with the best of their scores. So the recogniser's
    own choice stays first, whether or not its scores are log probabilities.
    """
    ranked = {name: sorted(scored[name], key=lambda entry: -entry[1]) for name in sorted(scored)}
    texts = list(dict.fromkeys(text for entries in ranked.values() for text, _ in entries))
    read = dict(zip(texts, hypothesis_words(texts, language), strict=True))
    lists, written = dict[str, list[Hypothesis]](), dict[str, dict[str, str]]()
    for name, entries in ranked.items():
        distinct = dict[tuple[str, ...], tuple[str, float]]()
        for text, score in entries or [("", 0.0)]:
            words, cleaned = read.get(text, ([], ""))
            distinct.setdefault(tuple(words), (cleaned, score))
        lists[name] = [Hypothesis(words, (), -score, 0.0) for words, (_, score) in distinct.items()]
        written[name] = {" ".join(words): text for words, (text, _) in distinct.items() if text}
    NBest(lists, (len(entry.words) for entries in lists.values() for entry in entries)).save(folder.nbest)
    write_table(folder.words, {name: entries[0].words for name, entries in lists.items()})
    write_json(folder.weights, {"lm_weight": 1.0, "word_penalty": 0.0})
    write_json(folder.path / _WRITTEN, written)


class WrittenTexts:
    """The hypotheses that `write_lists` stored, as the recogniser wrote them. Scoring needs these."""

    def __init__(self, folder: folders.Lists, language: Language) -> None:
        self._texts, self._language = read_json(folder.path / _WRITTEN), language

    def reconciled(self, utterance: str, words: list[str], reference: list[str]) -> list[str]:
        """Return a hypothesis with its digits and abbreviations read to fit the reference best."""
        hypothesis = Written(words, self._texts[utterance].get(" ".join(words), ""))
        return reconciled(Written(reference), hypothesis, self._language)


class ReadLists(ReadGiven, folders.Lists):
    """Read a set's lists from a user's JSON lines."""

    fold: str = ""
    score_key: str | None = None
    cost_key: str | None = None

    def run(self) -> None:
        from morphgrid.corpora.outside import read_outside_lists
        from morphgrid.corpora.scored_texts import ScoreKeys

        keys = ScoreKeys(self.score_key, self.cost_key)
        scored, notes = read_outside_lists(
            self.file.path, keys, self.rules, self.speech, self.subset, self.fold
        )
        write_lists(self, scored, self.rules)
        self.notes += notes

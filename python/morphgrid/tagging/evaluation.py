"""The accuracy of taggers."""

from collections.abc import Container, Sequence
from itertools import chain
from typing import NamedTuple

from morphgrid.corpora.records import TaggedSentence
from morphgrid.languages.base import Language, Tag
from morphgrid.tagging.names import SMOOTHINGS

COLUMNS = ["class", "class+gnc", "known class", "known class+gnc", "unknown class", "unknown class+gnc"]


class Score(NamedTuple):
    segments: int
    pos: float | None
    """The percentage with the right class, or None if there are no segments."""
    gnc: float | None
    """The percentage with the right class, gender, number and case."""


class Accuracy(NamedTuple):
    all: Score
    known: Score
    unknown: Score

    def cells(self) -> list[str]:
        """Return the percentages as the cells of a row under `COLUMNS`."""
        return ["" if rate is None else f"{rate:.2f}" for score in self for rate in (score.pos, score.gnc)]


def accuracy(
    test: Sequence[TaggedSentence],
    predicted: Sequence[Sequence[Tag]],
    language: Language,
    known: Container[str],
) -> Accuracy:
    """Score predicted tags on all segments, on those `known` from training, and on the others."""
    groups: dict[bool, list[tuple[Tag, Tag]]] = {True: [], False: []}
    for sentence, tags in zip(test, predicted, strict=True):
        for segment, truth, tag in zip(sentence.segments, sentence.tags, tags, strict=True):
            groups[segment in known].append((language.parse_tag(truth), tag))
    return Accuracy(_score([*chain(*groups.values())]), _score(groups[True]), _score(groups[False]))


def _score(pairs: list[tuple[Tag, Tag]]) -> Score:
    if not pairs:
        return Score(0, None, None)
    pos, gnc = sum(a.pos == b.pos for a, b in pairs), sum(a == b for a, b in pairs)
    return Score(len(pairs), 100 * pos / len(pairs), 100 * gnc / len(pairs))


def smoothing_table(
    train: Sequence[TaggedSentence], test: Sequence[TaggedSentence], language: Language
) -> list[list[str]]:
    """Tabulate the HMM's accuracy under each lexical and each contextual smoothing."""
    from morphgrid.tagging.hmm import Hmm, contextual_model
    from morphgrid.tagging.lexicon import Lexicon

    lexicon, sentences = Lexicon.count(train, language), [sentence.segments for sentence in test]
    models = {smoothing: contextual_model(train, language, smoothing) for smoothing in SMOOTHINGS}
    table = [["lexical", "contextual", *COLUMNS]]
    for lexical in SMOOTHINGS:
        for contextual, model in models.items():
            predicted = Hmm(lexicon, lexical, model).decode(sentences)
            table.append([lexical, contextual, *accuracy(test, predicted, language, lexicon.counts).cells()])
    return table

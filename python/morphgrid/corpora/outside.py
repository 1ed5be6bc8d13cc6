"""Another recogniser's hypotheses or lists, under the ids that the utterances got when they were prepared."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from pathlib import Path

from morphgrid.corpora.scored_texts import Scored, ScoredTexts, ScoreKeys, read_scored
from morphgrid.corpora.speech.prepared import Transcripts, pooled_name
from morphgrid.corpora.transcript_columns import HYPOTHESES, Wanted
from morphgrid.corpora.transcripts import References, hypothesis_ids, read_hypotheses
from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.languages.garbled import refuse_garbled
from morphgrid.scoring.words import scored_words
from morphgrid.scoring.written import Written

_FEWEST_RISING = 4
"""So many lists that start with their worst hypothesis are no accident, if next to none starts otherwise."""


def read_outside(
    path: Path,
    column: str | None,
    language: Language,
    speech: Transcripts,
    subset: str,
    *,
    reconcile: bool = True,
) -> dict[str, Sequence[str]]:
    """Read a set's hypotheses from a file that may have more. Unless `reconcile`, no reference is read."""
    texts, (names, others) = speech.sets[subset], _given_ids(speech, subset)
    hypotheses = read_hypotheses(
        path,
        References({old: Written(scored_words(" ".join(texts[name]))) for old, name in names.items()}),
        language,
        Wanted(HYPOTHESES, column, "`outside_columns: {<the recogniser>: <the column>}` in the recipe"),
        others,
        reconcile=reconcile,
    )
    _require_some(path, hypotheses, subset, names)
    return {names[name]: words for name, words in hypotheses.items()}


def read_outside_lists(
    path: Path, keys: ScoreKeys, language: Language, speech: Transcripts, subset: str, fold: str = ""
) -> tuple[dict[str, list[tuple[str, float]]], list[str]]:
    """Return a set's texts with their scores, of which more is better, and remarks for the user."""
    read = read_scored(path, keys, language.encodings)
    # The tail of a list may be nonsense in any encoding, so the first hypothesis speaks for it.
    refuse_garbled({own[0].line: own[0].text for own in read.lists.values() if own}, language, path)
    if keys == ScoreKeys():
        _check_direction(path, read)
    names, others = _given_ids(speech, subset)
    prepared = {pooled_name(fold, name) for name in chain(*speech.sets.values())}
    of_fold = {name for name in read.lists if name.startswith(pooled_name(fold, ""))}
    if read.has_own_ids and of_fold and of_fold <= prepared:
        ids = {name: own for name in speech.sets[subset] if (own := pooled_name(fold, name)) in of_fold}
    else:
        ids = {names[old]: own for old, own in hypothesis_ids(path, read.lists, names, others).items()}
    _require_some(path, ids, subset, names)
    lists = [read.lists[own] for own in ids.values()]
    notes = [f"{len(ids):,} of {len(names):,} utterances, with {sum(map(len, lists)):,} hypotheses"]
    if unsorted := sum(not _starts_best(entries) for entries in lists):
        notes.append(f"{unsorted:,} lists do not start with their best score. The best score counts")
    return {name: [(one.text, one.score) for one in read.lists[own]] for name, own in ids.items()}, notes


def _given_ids(speech: Transcripts, subset: str) -> tuple[dict[str, str], set[str]]:
    """Return a set's utterances by the ids that their corpus gave them, and the ids of all others.

    Utterances that share an id go by their new ones.
    """
    given = {name: speech.given.get(name, [name])[0] for own in speech.sets.values() for name in own}
    uses = Counter(map(given.__getitem__, speech.sets[subset]))
    names = {given[name] if uses[given[name]] == 1 else name: name for name in speech.sets[subset]}
    return names, {*given.values(), *speech.unused} - uses.keys()


def _require_some(path: Path, found: Collection[str], subset: str, names: Collection[str]) -> None:
    if not found:
        raise UserError(f"{path} holds no utterance of the set {subset}, such as {next(iter(names))}.")


def _starts_best(entries: Sequence[Scored]) -> bool:
    return all(own.score <= entries[0].score for own in entries)


def _check_direction(path: Path, read: ScoredTexts) -> None:
    """Recognisers list their best hypothesis first, so lists that start with the worst have a wrong sign."""
    varied = [own for entries in read.lists.values() if len(set(own := [one.score for one in entries])) > 1]
    rising = sum(scores[0] == min(scores) for scores in varied)
    if rising >= _FEWEST_RISING and rising >= 0.9 * len(varied):
        key = read.key or "score"
        raise UserError(
            f"{path}: by the usual meaning of `{key}`, {rising} of {len(varied)} lists start with their "
            f"worst hypothesis. Say in the recipe whether more is better (`score: {key}`) or less "
            f"(`cost: {key}`)."
        )

"""Reading another recogniser's hypotheses or N-best lists, under the ids of the prepared utterances."""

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
"""The scores' sign is taken to be wrong only if at least this many lists start with their worst hypothesis.
"""


def read_outside(
    path: Path,
    column: str | None,
    language: Language,
    speech: Transcripts,
    subset: str,
    *,
    reconcile: bool = True,
) -> dict[str, Sequence[str]]:
    """Return a set's hypotheses, from a file that may also hold those of other sets.

    With `reconcile`, digits and abbreviations are read as in the reference where possible. Without it, the
    references' words play no part.
    """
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
    """Return a set's N-best lists as texts with scores (higher is better), and remarks for the user."""
    read = read_scored(path, keys, language.encodings)
    # Check only the first hypothesis of each list, since later ones may be nonsense in any encoding.
    refuse_garbled({nbest[0].line: nbest[0].text for nbest in read.lists.values() if nbest}, language, path)
    if keys == ScoreKeys():
        _check_direction(path, read)
    names, others = _given_ids(speech, subset)
    prepared = {pooled_name(fold, name) for name in chain(*speech.sets.values())}
    of_fold = {name for name in read.lists if name.startswith(pooled_name(fold, ""))}
    if read.has_own_ids and of_fold and of_fold <= prepared:
        ids = {
            name: file_id for name in speech.sets[subset] if (file_id := pooled_name(fold, name)) in of_fold
        }
    else:
        ids = {
            names[old]: file_id for old, file_id in hypothesis_ids(path, read.lists, names, others).items()
        }
    _require_some(path, ids, subset, names)
    lists = [read.lists[file_id] for file_id in ids.values()]
    notes = [f"{len(ids):,} of {len(names):,} utterances, with {sum(map(len, lists)):,} hypotheses"]
    if unsorted := sum(not _starts_best(entries) for entries in lists):
        notes.append(f"{unsorted:,} lists do not start with their best score. The best score counts")
    return {
        name: [(one.text, one.score) for one in read.lists[file_id]] for name, file_id in ids.items()
    }, notes


def _given_ids(speech: Transcripts, subset: str) -> tuple[dict[str, str], set[str]]:
    """Return a set's utterances by the ids that their corpus gave them, and the ids of all others.

    Utterances to which the corpus gave the same id are listed under their prepared ids.
    """
    given = {
        name: speech.given.get(name, [name])[0] for utterances in speech.sets.values() for name in utterances
    }
    uses = Counter(map(given.__getitem__, speech.sets[subset]))
    names = {given[name] if uses[given[name]] == 1 else name: name for name in speech.sets[subset]}
    return names, {*given.values(), *speech.unused} - uses.keys()


def _require_some(path: Path, found: Collection[str], subset: str, names: Collection[str]) -> None:
    if not found:
        raise UserError(f"{path} holds no utterance of the set {subset}, such as {next(iter(names))}.")


def _starts_best(entries: Sequence[Scored]) -> bool:
    return all(entry.score <= entries[0].score for entry in entries)


def _check_direction(path: Path, read: ScoredTexts) -> None:
    """Raise UserError if nearly all lists start with their worst score, since its sign is then wrong."""
    varied = [
        values for entries in read.lists.values() if len(set(values := [one.score for one in entries])) > 1
    ]
    rising = sum(scores[0] == min(scores) for scores in varied)
    if rising >= _FEWEST_RISING and rising >= 0.9 * len(varied):
        key = read.key or "score"
        raise UserError(
            f"{path}: by the usual meaning of `{key}`, {rising} of {len(varied)} lists start with their "
            f"worst hypothesis. Say in the recipe whether more is better (`score: {key}`) or less "
            f"(`cost: {key}`)."
        )

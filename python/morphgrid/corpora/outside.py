"""Another recogniser's hypotheses, under the ids that the utterances got when they were prepared."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.corpora.transcript_columns import HYPOTHESES, Wanted
from morphgrid.corpora.transcripts import References, read_hypotheses
from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.scoring.words import scored_words
from morphgrid.scoring.written import Written


def read_outside(
    path: Path, column: str | None, language: Language, speech: Transcripts, subset: str
) -> dict[str, Sequence[str]]:
    """Read a set's hypotheses from a file that may have more. Utterances that share an id go by new ones."""
    given = {name: speech.given.get(name, [name])[0] for own in speech.sets.values() for name in own}
    texts = speech.sets[subset]
    uses = Counter(map(given.__getitem__, texts))
    names = {given[name] if uses[given[name]] == 1 else name: name for name in texts}
    hypotheses = read_hypotheses(
        path,
        References({old: Written(scored_words(" ".join(texts[name]))) for old, name in names.items()}),
        language,
        Wanted(HYPOTHESES, column, "`outside_columns: {<the recogniser>: <the column>}` in the recipe"),
        {*given.values(), *speech.unused} - uses.keys(),
    )
    if not hypotheses:
        raise UserError(f"{path} holds no utterance of the set {subset}, such as {next(iter(names))}.")
    return {names[name]: words for name, words in hypotheses.items()}

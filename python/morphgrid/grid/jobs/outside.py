"""Stage 8: another recogniser's hypotheses, under the ids that the run gave the utterances."""

from collections import Counter
from pathlib import Path

from morphgrid.corpora.transcripts import read_hypotheses
from morphgrid.errors import UserError
from morphgrid.files import read_table, write_table
from morphgrid.grid.jobs.sets import listed
from morphgrid.languages import load_language


def read(out: Path, path: Path, language: str, data: Path, subset: str) -> None:
    """The file may cover the whole corpus. Utterances of the set that share an id go by their new ones."""
    given = {row["utterance"]: row["given_id"] for row in listed(data / "renamed.tsv")}
    own = {name: given.get(name, name) for name in read_table(data / subset / "text")}
    uses = Counter(own.values())
    names = {old if uses[old] == 1 else name: name for name, old in own.items()}
    others = {given.get(name, name) for text in data.glob("*/text") for name in read_table(text)}
    others |= {row["utterance"] for file in ("left_out.tsv", "unused.tsv") for row in listed(data / file)}
    heard = read_hypotheses(path, names, load_language(language), others - uses.keys())
    if not heard:
        raise UserError(f"{path} holds no utterance of the set {subset}, such as {next(iter(names))}.")
    write_table(out / "words.txt", {names[name]: words for name, words in heard.items()})

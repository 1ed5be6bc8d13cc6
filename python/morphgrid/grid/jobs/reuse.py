"""Stage 4: another experiment's acoustic model."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_table
from morphgrid.grid.jobs.sets import listed
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.units.phone_set import PhoneSet


def reuse(
    out: Path, model: Path, its_features: Path, its_text: Path, features: Path, phones: Path, data: Path
) -> None:
    if problems := list(mismatches(model, its_features, its_text, features, phones, data)):
        raise UserError("\n".join(problems))
    shutil.copytree(model, out, ignore=shutil.ignore_patterns("log", "ali.*", "trans.*"), dirs_exist_ok=True)


def mismatches(
    model: Path, its_features: Path, its_text: Path, features: Path | None, phones: Path | None, data: Path
) -> Iterator[str]:
    """Every reason why the model cannot serve. What is None is not compared."""
    if absent := [
        p for p in (model / "final.mdl", model / "phones.txt", its_features, its_text) if not p.is_file()
    ]:
        yield f"{absent[0]} is missing. Give a model in its experiment's folder, such as exp/demo/am/tri2."
        return
    if features and (theirs := _options(its_features)) != (ours := _options(features / "mfcc.conf")):
        differing = " ".join(sorted(theirs - ours)) or "those of its own corpus"
        yield f"{model} has other features: {differing}. Set `features` to match."
    symbols = [line.split()[0] for line in own_lines(model / "phones.txt") if not line.startswith("#")]
    if phones and symbols != PhoneSet(Pronouncer(phones).phones).symbols:
        yield f"{model} has other phones. Use the `language` and `lexicon` that it was trained with."
    trained_on = defaultdict(list)
    for name, words in read_table(its_text).items():
        trained_on[tuple(words)].append(name)
    its_origins, origins = _origins(model.parent.parent / "data"), _origins(data)

    def was_heard(name: str, words: list[str]) -> bool:
        return any(
            _same(name, other) or (name in origins and origins[name] == its_origins.get(other))
            for other in trained_on[tuple(words)]
        )

    for text in sorted(data.glob("*/text")):
        said = read_table(text) if text.parent.name != "train" else {}
        if seen := [name for name, words in said.items() if was_heard(name, words)]:
            yield f"{model} was trained on {len(seen)} utterances of {text.parent.name}, such as {seen[0]}."


def _origins(data: Path) -> dict[str, tuple[str, str]]:
    """The id and speaker that its corpus gave each utterance that stage 1 renamed."""
    return {row["utterance"]: (row["given_id"], row["given_speaker"]) for row in listed(data / "renamed.tsv")}


def _same(one: str, other: str) -> bool:
    """Whether two ids differ only by the corpus's or speaker's name that stage 1 may put before them."""
    short, long = sorted((re.split("[_-]", name) for name in (one, other)), key=len)
    rest = iter(long)
    return short[-1] == long[-1] and all(part in rest for part in short)


def _options(config: Path) -> set[str]:
    return {line.split()[0] for line in own_lines(config) if line.startswith("--")}

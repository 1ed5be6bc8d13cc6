"""Users' lists of labels, and how they line up with the columns of their posteriors."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.matrices import Matrix

_NUMBERED = re.compile(r"(.*?)[ \t]+(\d+)[ \t]*")
_SCORED = re.compile(r"(.+)\t-?[\d.e+-]+[ \t]*")
_NO_OUTPUT = re.compile(r"<.+>|\[.+\]|\s")
_MOST_ADDED = 4


def read_labels(path: Path, encodings: Sequence[str] = ()) -> list[str]:
    """Return the labels in the order of the model's outputs.

    The file has a label on each line, perhaps with its number (Kaldi's tokens.txt) or its score
    (SentencePiece's .vocab). Or it is JSON: a list, a vocab.json, or pyctcdecode's alphabet.json.
    """
    lines = list(read_lines(path, encodings))
    if re.match(r'\s*(\{\s*"|\[\s*".*")', text := "\n".join(lines)):
        return _from_json(text, path)
    while lines and not lines[-1]:
        lines.pop()
    if not (written := [line for line in lines if line.strip()]):
        raise UserError(f"{path} lists no labels.")
    numbered = [match for line in written if (match := _NUMBERED.fullmatch(line))]
    if len(numbered) == len(written):
        return _in_order([(match[1].strip() or " ", int(match[2])) for match in numbered], path)
    if all(_SCORED.fullmatch(line) for line in written):
        return [line.rpartition("\t")[0] for line in written]
    for number, line in enumerate(lines, 1):
        if len(line.split()) > 1:
            raise UserError(
                f"{path}:{number}: give each line one label, or each line a label and its number."
            )
    return [line.strip() or line[:1] for line in lines]


def labels_of_table(table: Mapping[str, object], path: Path) -> list[str]:
    """Return the labels of a table from each label to its number, as in a vocab.json."""
    pairs = [(label, number) for label, number in table.items() if isinstance(number, int)]
    if not pairs or len(pairs) < len(table):
        raise UserError(f"{path} must give each label one number. If it has several languages, keep one.")
    return _in_order(pairs, path)


def _from_json(text: str, path: Path) -> list[str]:
    try:
        content = json.loads(text)
    except ValueError as error:
        raise UserError(f"{path} cannot be read as JSON ({error}).") from error
    if isinstance(content, dict) and not isinstance(content.get("labels"), list):
        return labels_of_table(content, path)
    labels: list[str] = content["labels"] if isinstance(content, dict) else content
    if not all(isinstance(label, str) for label in labels):
        raise UserError(f"{path}: every label must be a string.")
    return labels


def _in_order(pairs: Sequence[tuple[str, int]], path: Path) -> list[str]:
    ordered = sorted(pairs, key=lambda pair: pair[1])
    for expected, (label, number) in enumerate(ordered, min(1, ordered[0][1])):
        if number != expected:
            raise UserError(f"{path}: {label!r} has the number {number}, where {expected} should come next.")
    return [label for label, _ in ordered]


def with_added(names: Sequence[str], columns: int) -> list[str]:
    """Return a vocab.json's labels with one for each further output, such as a tokeniser's added <s>."""
    return [*names, *["<added>"] * (columns - len(names))][:columns]


def fitted(names: Sequence[str], sample: Matrix) -> list[str] | None:
    """Return a label for each column of a sample of posteriors, or None if the labels do not fit them.

    Some toolkits leave the blank out of their list. It is then the first column or the last, whichever wins
    more frames. The vocab.json of transformers has the blank, but lacks the unused <s> and </s> behind it.
    Others list symbols that are not outputs: <eps> at the start, or #0 and <s> at the end.
    """
    names, columns = list(names), sample.shape[1]
    wins = np.bincount(sample.argmax(axis=1), minlength=columns)
    unlisted, blank = columns - len(names), wins.argmax()
    lacks_unused = 0 < unlisted <= _MOST_ADDED and not wins[len(names) :].any() and (blank or unlisted > 1)
    if lacks_unused and names[blank].lower() in ("<pad>", "[pad]"):
        return with_added(names, columns)
    if unlisted == 1:
        return ["<blank>", *names] if wins[0] > wins[-1] else [*names, "<blank>"]
    while len(names) > columns and re.fullmatch(r"#\d+", names[-1]):
        names.pop()
    if len(names) > columns and names[0] == "<eps>":
        del names[0]
    while len(names) > columns and _NO_OUTPUT.fullmatch(names[-1]):
        names.pop()
    return names if len(names) == columns else None

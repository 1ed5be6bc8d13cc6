"""What each output of a CTC model spells, under the usual conventions for blanks and word boundaries."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from morphgrid.errors import UserError
from morphgrid.files import read_json, write_json
from morphgrid.languages.base import Language
from morphgrid.languages.writing import Writing
from morphgrid.matrices import Matrix

BLANK = 0
MOST_UNSPELLED = 0.005
"""The share of a text's words that may hold a letter for which there is no label."""

_BLANKS = ("<blank>", "<blk>", "[blank]", "<ctc_blank>", "<b>", "<pad>", "[pad]", "<eps>", "<epsilon>", "")
_SIGNS_FOR_BLANK = ("∅", "_", "-", "*", "%", "#", "^", "~")
"""These are the blank only where no label has one of the names above."""
_BOUNDARIES = ("|", " ", "▁", "<space>", "[space]", "<spc>", "<sp>", "<w>", "</w>")
_SPECIAL = re.compile(r"<.+>|\[.+\]|⁇")
_APOSTROPHES = "'’ʼ`"


class _Marks(NamedTuple):
    sign: str
    """A pattern that some label matches under this convention."""
    edge: str
    """A pattern for a word's edge in a label. What remains of the marks is dropped as punctuation."""


_PIECE_MARKS = (
    _Marks("▁.|.▁", "▁"),  # SentencePiece: ▁ко ро ва
    _Marks("^##.", "^(?!##)"),  # WordPiece: ко ##ро ##ва
    _Marks(".@@$", "(?<!@@)$"),  # subword-nmt: ко@@ ро@@ ва
    _Marks(".</w>$", "</w>"),  # ко ро ва</w>
    _Marks("^Ġ.", "Ġ"),  # GPT-2: Ġco w
    _Marks(" .|. ", " "),
)


@dataclass(frozen=True)
class Labels:
    """The spelling of each column of our posteriors. Column 0 is the blank, and a space ends a word."""

    spellings: tuple[str, ...]

    @classmethod
    def of_letters(cls, words: Iterable[str]) -> "Labels":
        """Return the labels of a model that is to be trained on these words."""
        return cls(("", " ", *sorted(set("".join(words)))))

    def save(self, folder: Path) -> None:
        write_json(folder / "labels.json", self.spellings)

    @classmethod
    def load(cls, folder: Path) -> "Labels":
        return cls(tuple(read_json(folder / "labels.json")))

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset("".join(self.spellings)) - {" "}

    def greedy(self, posteriors: Matrix) -> list[str]:
        """Return the words that the likeliest label of each frame spells."""
        best = posteriors.argmax(axis=1)
        return "".join(self.spellings[label] for label in best[np.diff(best, prepend=-1) != 0]).split()

    def confidences(self, posteriors: Matrix) -> list[float]:
        """Return, for each word of `greedy`, the posterior of the least certain frame that spelled it."""
        best, peaks = posteriors.argmax(axis=1), np.exp(posteriors.max(axis=1)).tolist()
        words: list[float] = []
        last, inside = BLANK, False
        for label, peak in zip(best.tolist(), peaks, strict=True):
            if inside:
                words[-1] = min(words[-1], peak)
            for character in self.spellings[label] * (label != last):
                words += [peak] * (character != " " and not inside)
                inside = character != " "
            last = label
        return words

    def check_coverage(self, words: Iterable[str], text: str, most: float = MOST_UNSPELLED) -> list[str]:
        """Refuse labels that cannot spell these words of a `text`. Return a note if they miss only a few."""
        counts = Counter(words)
        unspelled = Counter({word: n for word, n in counts.items() if not self.letters.issuperset(word)})
        if not unspelled:
            return []
        missing = Counter(
            letter for word in unspelled.elements() for letter in word if letter not in self.letters
        )
        finding = (
            f"no label spells {' '.join(letter for letter, _ in missing.most_common(10))}, so "
            f"{unspelled.total():,} of the {counts.total():,} words in {text} cannot be recognised, "
            f"such as {unspelled.most_common(1)[0][0]}"
        )
        if unspelled.total() > most * counts.total():
            raise UserError(
                f"The CTC model's labels do not cover the text: {finding}. Use a model of this language, or "
                "respell the text with `replacements`."
            )
        return [finding]


@dataclass(frozen=True)
class Columns:
    """What each output of a user's model spells, and how its outputs become our `labels`.

    Outputs that spell nothing, such as <unk> and punctuation, act as the blank does and join its column.
    Outputs that spell alike, such as е and ё, keep separate columns, or её would collapse into one letter.
    """

    spellings: tuple[str, ...]

    @classmethod
    def named(
        cls,
        names: Sequence[str],
        language: Language,
        blank: str | int | None = None,
        boundary: str | None = None,
    ) -> "Columns":
        """Return the columns whose labels have these names. The blank may be given by its position."""
        if blank not in names and re.fullmatch(r"-?\d+", str(blank)):
            blank = dict(enumerate([*names, *names], -len(names))).get(int(str(blank)), blank)
        for role, name in (("blank", blank), ("word boundary", boundary)):
            if name is not None and name not in names:
                raise UserError(f"The {role} is given as {name!r}, which is none of the labels.")
        if blank is None and (blank := _usual_blank(names, boundary)) is None:
            raise UserError("None of the labels is a usual name of CTC's blank. Name it with `blank`.")
        texts = _texts([name for name in names if name != blank], boundary)
        return cls(tuple(_folded(texts.get(name, ""), language) for name in names))

    def save(self, folder: Path) -> None:
        write_json(folder / "columns.json", self.spellings)

    @classmethod
    def load(cls, folder: Path) -> "Columns":
        return cls(tuple(read_json(folder / "columns.json")))

    @cached_property
    def labels(self) -> Labels:
        return Labels(("", *filter(None, self.spellings)))

    def reordered(self, posteriors: Matrix) -> Matrix:
        """Return the model's log posteriors with a column for each of our labels."""
        spoken = np.array(list(map(bool, self.spellings)))
        return np.column_stack([posteriors[:, ~spoken].max(axis=1), posteriors[:, spoken]])


def _usual_blank(names: Sequence[str], boundary: str | None) -> str | None:
    by_lower = {name.lower(): name for name in names if name != boundary}
    return next((by_lower[name] for name in (*_BLANKS, *_SIGNS_FOR_BLANK) if name in by_lower), None)


def _texts(names: Sequence[str], boundary: str | None) -> dict[str, str]:
    """Return each label's text, with a space wherever the label marks a word's edge."""
    whole = {boundary} if boundary else {name for name in names if name.lower() in _BOUNDARIES}
    ordinary = [name for name in names if not _SPECIAL.fullmatch(name)]
    marks = next((m for m in _PIECE_MARKS if any(re.search(m.sign, name) for name in ordinary)), None)
    if boundary:
        marks = _Marks("", re.escape(boundary))
    elif not marks and not whole:
        if not any("_" in name for name in ordinary):
            raise UserError("None of the labels is a usual word boundary. Name it with `word_boundary`.")
        marks = _Marks("", "_")
    texts = {name: re.sub(marks.edge, " ", name) if marks else name for name in ordinary}
    return dict.fromkeys(names, "") | texts | dict.fromkeys(whole, " ")


def _folded(text: str, language: Language) -> str:
    """Return a label's text, normalised as the language's words are. A hyphen becomes a word boundary."""
    kept = []
    for character in language.plain(Writing(language.code).lower(text)):
        category = unicodedata.category(character)
        if character in _APOSTROPHES:
            kept.append("" if language.alphabet and "'" not in language.alphabet else "'")
        elif character.isspace() or category == "Pd":
            kept.append(" ")
        elif category[0] in "LMN":
            kept.append(character)
    return re.sub(" +", " ", "".join(kept))

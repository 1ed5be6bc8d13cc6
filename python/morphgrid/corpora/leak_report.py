"""Telling the user what was removed from each file of a text as a leak, and why."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import offsets
from morphgrid.corpora.leaks import Leaks, marked_words
from morphgrid.ngram.corpus import Corpus

_MOST_NOTES = 6


class _File(NamedTuple):
    """A row of leaks.tsv."""

    file: str
    sentences_removed: int
    prompts_quoted: int
    left_out_whole: bool
    words: int
    words_removed: int
    words_of_source: int


class LeakReport:
    """What `find_leaks` removed from each file of a text, as tables and as notes for the user."""

    def __init__(self, text: Corpus, leaks: Leaks, files: Sequence[tuple[str, int]]) -> None:
        """`files` are the names and the numbers of sentences of the text's files, in order."""
        self._prompts, self._names = leaks.prompts, [name for name, _ in files]
        sentences = offsets(np.array([count for _, count in files], np.int64))
        boundaries = text.boundaries[sentences]
        file_of = np.searchsorted(boundaries, leaks.quotations.starts, "right") - 1
        pairs = np.unique(np.stack([file_of, leaks.quotations.prompts]), axis=1)
        self._quotations = {
            (file, " ".join(text.vocabulary[word] for word in text.tokens[start:end]), prompt)
            for file, start, end, prompt, _ in zip(file_of, *leaks.quotations, strict=True)
        }
        quoting = marked_words(text.boundaries, leaks.quoting) > 0
        in_work = marked_words(text.boundaries, leaks.in_work) > 0
        self._other_sentences = int(np.count_nonzero(in_work & ~quoting))
        words, of_source = np.diff(boundaries), marked_words(boundaries, leaks.in_work)
        removed = marked_words(boundaries, leaks.quoting, leaks.in_work)
        columns = (
            marked_words(sentences, quoting),
            np.bincount(pairs[0], minlength=len(files)),
            (removed == words) & (of_source > 0),
            words,
            removed,
            of_source,
        )
        rows = map(_File, self._names, *(column.tolist() for column in columns))
        self._files = [row for row in rows if row.words_removed]

    def totals(self) -> dict[str, int]:
        return {
            "leaks": sum(row.sentences_removed for row in self._files),
            "source_sentences": self._other_sentences,
            "files_left_out": sum(row.left_out_whole for row in self._files),
        }

    def files(self) -> Iterator[str]:
        """Yield the lines of leaks.tsv."""
        yield "\t".join(_File._fields)
        for row in self._files:
            cells = row._asdict() | {"left_out_whole": "yes" if row.left_out_whole else "no"}
            yield "\t".join(map(str, cells.values()))

    def quotations(self) -> Iterator[str]:
        """Yield the lines of quotations.tsv: each different quotation of each file."""
        yield "file\tquotation\tprompt"
        for file, words, prompt in sorted(self._quotations):
            yield f"{self._names[file]}\t{words}\t{' '.join(self._prompts[prompt])}"

    def notes(self) -> list[str]:
        """Return a sentence about each of the files that lost the most words."""
        ranked = sorted(self._files, key=lambda row: (-row.words_of_source, -row.words_removed))
        notes = list(map(_note, ranked[:_MOST_NOTES]))
        if rest := ranked[_MOST_NOTES:]:
            lost = sum(row.words_removed for row in rest)
            notes.append(f"{len(rest):,} more files lost {lost:,} words (leaks.tsv)")
        return notes


def _note(row: _File) -> str:
    part = f"{row.words_removed:,} of its {row.words:,} words are left out"
    if not row.sentences_removed:
        outcome = "it is left out whole" if row.left_out_whole else part
        return f"{row.file} goes on with the source of dev or test, so {outcome}"
    quotes = f"{row.sentences_removed:,} sentences of {row.file} repeat dev or test"
    if row.sentences_removed == 1:
        quotes = f"1 sentence of {row.file} repeats dev or test"
    if row.left_out_whole:
        return f"{quotes}, so it is left out whole"
    return f"{quotes}, so {part} as their source" if row.words_of_source else quotes

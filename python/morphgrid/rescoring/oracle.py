"""The fewest word errors of any path through a lattice of sub-word units, found without word lattices.

Each state has a row of least errors, in four blocks. In the first three, j reference words are used up:

    between[j]   the path stands between two words
    closed[j]    it would, if a word boundary came now
    opened[j]    it is within any word, which will count as an error
    matched[p]   its current word is right so far, and has reached letter p of the reference

Every arc carries the `opened` block along. Only arcs whose letters occur in the reference touch `matched`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Ints, ranks, run_starts, spans
from morphgrid.grouping import grouped
from morphgrid.rescoring.batch import Batch
from morphgrid.rescoring.lattice import Lattices

TABLE_CELLS = 150_000_000
UNREACHED = 30_000


class Piece(NamedTuple):
    """A spelling with no boundary inside it."""

    opens: bool
    letters: str
    closes: bool


def oracle_errors(
    lattices: Lattices, spellings: Sequence[str], references: Mapping[str, Sequence[str]]
) -> dict[str, int]:
    """Return the least word edit distance for each reference. One without a path counts all its words."""
    errors = {utterance: len(words) for utterance, words in references.items()}
    columns = max((sum(len(word) + 3 for word in words) + 4 for words in references.values()), default=1)
    for batch in lattices.batches(TABLE_CELLS // columns):
        words = [references.get(utterance, ()) for utterance in batch.utterances]
        for owner, count in _least_errors(*_in_pieces(batch, spellings), words).items():
            if batch.utterances[owner] in errors:
                errors[batch.utterances[owner]] = count
    return errors


def _pieces(spelling: str) -> list[Piece]:
    *whole, last = spelling.split() or [""]
    first, *others = [Piece(False, word, True) for word in whole] + [Piece(False, last, spelling[-1:] == " ")]
    return [first._replace(opens=spelling[:1] == " "), *others]


def _in_pieces(batch: Batch, spellings: Sequence[str]) -> tuple[Batch, list[Piece]]:
    """Relabel the arcs with pieces. A token of several words, such as "из за ", becomes a chain of arcs."""
    used, token = np.unique(batch.token, return_inverse=True)
    chains = [_pieces(spellings[token]) for token in used.tolist()]
    pieces = [piece for chain in chains for piece in chain]
    if len(pieces) == len(chains):
        return replace(batch, token=token), pieces
    lengths = np.array([len(chain) for chain in chains])
    arc, piece = spans((np.cumsum(lengths) - lengths)[token], lengths[token])
    source, target, place = batch.source[arc], batch.target[arc], ranks(arc)
    inner = np.flatnonzero(place)
    depth = batch.depth * lengths.max()
    depth = np.concatenate([depth, depth[source[inner]] + place[inner]])
    owner = np.concatenate([batch.owner, batch.owner[source[inner]]])
    source[inner] = target[inner - 1] = len(batch.depth) + np.arange(len(inner))
    finals = np.concatenate([batch.final_graph, np.full(len(inner), np.inf)])
    free = np.zeros(len(arc))
    chained = Batch(batch.utterances, owner, depth, finals, finals, source, target, piece, free, free)
    return chained.sorted_by(depth), pieces


def _matches(pieces: Sequence[Piece], references: Sequence[Sequence[str]], block: int) -> Ints:
    """Return the error-free moves as three sorted rows: utterance * pieces + piece, from and to column."""
    by_letters = grouped(enumerate(pieces), lambda numbered: numbered[1].letters)
    matches = []
    for owner, words in enumerate(references):
        matched = 3 * block - 1
        for j, word in enumerate(words):
            for low, high in combinations(range(len(word) + 1), 2):
                for number, piece in by_letters.get(word[low:high], ()):
                    if (piece.opens and low > 0) or (piece.closes and high < len(word)):
                        continue
                    key = owner * len(pieces) + number
                    origin = matched + low if low else j + block * piece.opens
                    if high < len(word):
                        matches.append((key, origin, matched + high))
                    else:
                        matches.append((key, origin, j + 1 + block * (not piece.closes)))
            matched += len(word)
    return np.array(sorted(matches), dtype=np.int64).reshape(-1, 3).T.copy()


def _after_wrong_word(errors: Ints) -> Ints:
    """Return the errors after a wrong word, which is an insertion or a substitution."""
    after = errors + 1
    after[:, 1:] = np.minimum(after[:, 1:], after[:, :-1])
    return after


def _least_errors(batch: Batch, pieces: list[Piece], references: Sequence[Sequence[str]]) -> dict[int, int]:
    block = max(map(len, references)) + 1
    letters = max(sum(map(len, words)) for words in references)
    table = np.full((len(batch.depth), 3 * block + letters), UNREACHED, dtype=np.int16)
    between, closed, opened = (table[:, k * block : (k + 1) * block] for k in range(3))
    deletions = np.arange(block, dtype=np.int16)
    between[batch.starts] = closed[batch.starts] = opened[batch.starts] = deletions

    def lower(part: Ints, targets: Ints, rows: Ints) -> None:
        heads = np.flatnonzero(run_starts(targets))
        part[targets[heads]] = np.minimum(part[targets[heads]], np.minimum.reduceat(rows, heads))

    def with_deletions(errors: Ints) -> Ints:
        return np.minimum.accumulate(errors - deletions, axis=1) + deletions

    keys, origins, goals = _matches(pieces, references, block)
    flags = [(piece.opens, bool(piece.letters), piece.closes) for piece in pieces]
    opens, spelt, closes = np.array(flags, dtype=bool).reshape(-1, 3).T
    kinds = np.stack([spelt & ~closes, spelt & closes, ~spelt & closes, ~spelt & ~closes])
    for states, arcs in batch.levels:
        source, target, piece = batch.source[arcs], batch.target[arcs], batch.token[arcs]
        before = np.where(opens[piece, None], closed[source], opened[source])
        within, ending, space, epsilon = kinds[:, piece]
        lower(opened, target[within], before[within])
        lower(between, target[ending], _after_wrong_word(before[ending]))
        lower(between, target[space], before[space])
        lower(table, target[epsilon], table[source[epsilon]])

        key = batch.owner[source] * len(pieces) + piece
        low = np.searchsorted(keys, key)
        arc, match = spans(low, np.searchsorted(keys, key, "right") - low)
        cells = target[arc] * table.shape[1] + goals[match]
        np.minimum.at(table.reshape(-1), cells, table[source[arc], origins[match]])

        between[states] = with_deletions(between[states])
        opened[states] = np.minimum(opened[states], between[states])
        ended = np.minimum(between[states], _after_wrong_word(opened[states]))
        closed[states] = with_deletions(np.minimum(closed[states], ended))

    finals = np.flatnonzero(np.isfinite(batch.final_graph))
    owners = batch.owner[finals]
    least = np.full(len(references), UNREACHED)
    np.minimum.at(least, owners, closed[finals, np.array([len(words) for words in references])[owners]])
    return {owner: int(least[owner]) for owner in np.unique(owners).tolist()}

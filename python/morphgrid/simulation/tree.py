"""A lexicon tree as arrays, searched from every letter of a text at once."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Ints, group_offsets, spans

STOP = "\n"
"""Ends each sentence of a text. No match crosses it."""


class Matches(NamedTuple):
    """Token `token[i]` fits `text[start[i]:end[i]]` but for `errors[i]` letters."""

    start: Ints
    end: Ints
    token: Ints
    errors: Ints


def _code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), "<i4")


class LexiconTree:
    """A trie of spellings. Nodes are numbered by depth, then alphabetically, so siblings are consecutive."""

    def __init__(self, spellings: Sequence[str]) -> None:
        """`spellings[token]` holds its letters alone. A token without any is never matched."""
        lengths = np.fromiter(map(len, spellings), np.int64, len(spellings))
        firsts, letters = np.cumsum(lengths) - lengths, _code_points("".join(spellings))
        node = np.zeros(len(spellings), np.int64)
        levels, size = [np.array([-1])], 1
        for depth in range(lengths.max(initial=0)):
            longer = np.flatnonzero(lengths > depth)
            extended = node[longer] << 21 | letters[firsts[longer] + depth]
            keys, numbers = np.unique(extended, return_inverse=True)
            node[longer] = size + numbers
            levels.append(keys)
            size += len(keys)
        # A node's key is its parent, then the 21 bits of its letter.
        self._keys = np.concatenate(levels)
        self._letter = (self._keys & (1 << 21) - 1).astype(np.int32)
        self._first_child = 1 + group_offsets(self._keys[1:] >> 21, size)
        self._first_token = group_offsets(node, size)
        self._tokens = np.argsort(node, kind="stable")

    def matches(self, text: str, letters_per_error: int | None) -> Matches:
        """Find every token that fits somewhere in a text which ends with `STOP`.

        With 4 letters per error, a token's first 4 letters may hold one wrong letter, its first 8 two,
        and so on. With None it must fit exactly.
        """
        codes = _code_points(text)
        start = np.arange(len(codes))
        node, errors = np.zeros_like(start), np.zeros_like(start)
        found = []
        for depth in count():
            allowed = 1 + depth // letters_per_error if letters_per_error else 0
            letter = codes[start + depth]
            in_sentence = letter != ord(STOP)

            at_limit = np.flatnonzero(in_sentence & (errors == allowed))
            keys = node[at_limit] << 21 | letter[at_limit]
            child = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
            fits = self._keys[child] == keys

            below_limit = np.flatnonzero(in_sentence & (errors < allowed))
            which, children = _members(self._first_child, node[below_limit])
            parents = np.concatenate([at_limit[fits], below_limit[which]])
            node = np.concatenate([child[fits], children])
            start, errors = start[parents], errors[parents] + (self._letter[node] != letter[parents])

            which, tokens = _members(self._first_token, node)
            found.append((start[which], start[which] + depth + 1, self._tokens[tokens], errors[which]))
            if not len(node):
                break
        return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _members(first: Ints, nodes: Ints) -> tuple[Ints, Ints]:
    starts = first[nodes]
    return spans(starts, first[nodes + 1] - starts)

"""The pieces of a vocabulary and how they sound, before any marks.

A piece's phones are sliced from its word's, so they always concatenate to the whole word's.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from morphgrid.files import own_lines, write_lines
from morphgrid.languages.base import Morph, Pronunciation

Phones = tuple[str, ...]


class Piece(NamedTuple):
    letters: str
    kind: str
    first: bool
    last: bool
    sound: Phones
    """In its word's likeliest pronunciation."""


Sounds = dict[Piece, dict[Phones, float]]
"""How much each pronunciation of each piece weighs."""


def sliced(cut: Sequence[Morph], pronunciation: Pronunciation) -> list[Phones]:
    phones, start = [], 0
    for morph in cut:
        end = start + len(morph.text)
        phones.append(sum(pronunciation.letters[start:end], ()))
        start = end
    return phones


def pieces(cut: Sequence[Morph], variants: Sequence[Pronunciation]) -> tuple[list[Piece], list[list[Phones]]]:
    """Return a word's pieces, and their phones in each variant.

    A piece that some variant leaves without phones (a lone ь) merges with its neighbour.
    """
    slices = [sliced(cut, variant) for variant in variants]
    for phones in slices:
        if () in phones and len(cut) > 1:
            at = max(0, phones.index(()) - 1)
            left, right = cut[at : at + 2]
            merged = Morph(left.text + right.text, "stem" if right.kind == "stem" else left.kind)
            return pieces([*cut[:at], merged, *cut[at + 2 :]], variants)
    last = len(cut) - 1
    found = [Piece(*morph, i == 0, i == last, slices[0][i] if slices else ()) for i, morph in enumerate(cut)]
    return found, slices


def add_word(
    sounds: Sounds, cut: Sequence[Morph], variants: Sequence[Pronunciation], weight: float
) -> list[Piece]:
    found, slices = pieces(cut, variants)
    for variant, phones in zip(variants, slices, strict=True):
        for piece, sound in zip(found, phones, strict=True):
            weights = sounds.setdefault(piece, {})
            weights[sound] = weights.get(sound, 0.0) + weight * variant.probability
    return found


def write_sounds(path: Path, sounds: Sounds) -> None:
    rows = ((piece, *entry) for piece, weights in sounds.items() for entry in weights.items())
    write_lines(path, (f"{_written(own)}\t{' '.join(phones)}\t{weight:.6g}" for own, phones, weight in rows))


def read_sounds(path: Path) -> Sounds:
    sounds: Sounds = defaultdict(dict)
    for line in own_lines(path):
        piece, phones, weight = line.split("\t")
        sounds[_read(piece)][tuple(phones.split())] = float(weight)
    return sounds


def write_cuts(path: Path, cuts: Mapping[str, Iterable[Piece]]) -> None:
    write_lines(path, ("\t".join(map(_written, cut)) for cut in cuts.values()))


def read_cuts(path: Path) -> Iterator[tuple[str, list[Piece]]]:
    for line in own_lines(path):
        cut = list(map(_read, line.split("\t")))
        yield "".join(piece.letters for piece in cut), cut


def _written(piece: Piece) -> str:
    return " ".join([piece.letters, piece.kind, f"{piece.first:d}{piece.last:d}", *piece.sound])


@cache
def _read(text: str) -> Piece:
    letters, kind, edges, *sound = text.split()
    return Piece(letters, kind, edges[0] == "1", edges[1] == "1", tuple(sound))

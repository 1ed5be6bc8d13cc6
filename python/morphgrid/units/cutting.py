"""Cutting a whole vocabulary, once for every marking of its pieces."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from morphgrid.languages.base import Pronunciation
from morphgrid.lexicons.aligned import Entry
from morphgrid.units.pieces import Sounds, add_word, write_cuts, write_sounds
from morphgrid.units.segmenter import Segmenter

UNSEEN_WEIGHT = 0.05
"""What a dictionary word that the text lacks counts for, against a word seen once."""
_BATCH = 100_000


def cut_vocabulary(
    folder: Path,
    segmenter: Segmenter,
    counts: Mapping[str, int],
    pronunciations: Mapping[str, Sequence[Pronunciation]],
    further_words: Iterable[Entry] = (),
    most_words: int | None = None,
) -> None:
    """Write each word's pieces and their sounds. Only the first `most_words` of `counts` add sounds."""
    words = list(counts)
    wanted = set(words[:most_words])
    sounds: Sounds = {}
    cuts = {}
    for word, cut in zip(words, segmenter.cut(words), strict=True):
        # The root lets rare words count for more than in running text: unseen words resemble them.
        weight = counts[word] ** 0.5
        cuts[word] = add_word(sounds if word in wanted else {}, cut, pronunciations.get(word, ()), weight)
    unseen = (entry for entry in further_words if entry[0] not in wanted)
    while batch := dict(islice(unseen, _BATCH)):
        for variants, cut in zip(batch.values(), segmenter.cut(list(batch)), strict=True):
            add_word(sounds, cut, variants, UNSEEN_WEIGHT)
    write_cuts(folder / "cuts.tsv", cuts)
    write_sounds(folder / "sounds.tsv", sounds)
